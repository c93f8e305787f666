import { describeError, SECOND, type Remote } from '../../contract/index.ts';
import type { Route } from '../../queue/context.ts';
import { countHandedOver, readAddress } from '../../queue/store/handovers.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { withTimeout, type Clock } from '../../timers/clock.ts';
import { collectHeartbeats, collectOutput, collectResults } from './collect.ts';
import { redisLost, redisReached } from './events.ts';
import { HEARTBEAT_MS, lostAfterMs, STOP_GRACE_MS } from './lease.ts';
import { Reconciler } from './reconciler.ts';
import { RedisConnection } from './redis-connection.ts';
import { explainRedisError } from './redis-errors.ts';
import { describeRefusal } from './refusal.ts';
import { RouteState, type RouteStateParts } from './route-state.ts';
import { ensureKey, readKey } from './shared-key.ts';

const BUSY_POLL_MS = 100;
const IDLE_POLL_MS = 3 * SECOND;
const RECONNECT_MS = 2 * SECOND;
// A longer gap between two rounds, as when the computer sleeps, means that heartbeats were missed.
const MAX_ROUND_GAP_MS = 10 * SECOND;
const PAGE = 500;

export interface OutboxRelayParts extends RouteStateParts {
  clock: Clock;
  home: string;
  env: NodeJS.ProcessEnv;
  /** Called when the connection goes up or down. */
  onChange: () => void;
  /** Called when the route has no jobs left in Redis, so that a route that no queue uses can be closed. */
  onEmptied: () => void;
}

/** Sends one queue's jobs to one Redis and collects their results. Reconnects until it is closed. */
export class OutboxRelay {
  state: Exclude<Remote['state'], 'off'> = 'connecting';
  readonly #parts: OutboxRelayParts;
  readonly #routeState: RouteState;
  readonly #closing = new AbortController();
  #problem: string | null = null;
  #leftAndDownSince: number | null = null;
  #woken = false;
  #endSleep: () => void = () => {};

  constructor(parts: OutboxRelayParts, route: Route) {
    this.#parts = parts;
    this.#routeState = new RouteState(parts, route);
    void this.#run();
  }

  describe(): Pick<Remote, 'state' | 'problem' | 'workers' | 'refused' | 'lastRefusal'> {
    const { workers, refused, lastRefusal } = this.#routeState;
    return {
      state: this.state,
      problem: this.#problem,
      workers: workers.list(this.#parts.clock.now()),
      refused,
      lastRefusal: lastRefusal && describeRefusal(lastRefusal),
    };
  }

  highestWorkerLevel(): number | null {
    return this.#routeState.workers.highestLevel(this.#parts.clock.now());
  }

  wake(): void {
    this.#woken = true;
    this.#endSleep();
  }

  close(): void {
    this.#closing.abort();
    this.wake();
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      let connection: RedisConnection | undefined;
      try {
        connection = await this.#connect();
        await this.#serve(connection);
      } catch (error) {
        if (signal.aborted) return;
        this.#setState('down', explainRedisError(error, this.#routeState.route.url));
        this.#settleWithoutRedis();
        this.#woken = false;
        await this.#sleep(RECONNECT_MS);
      } finally {
        connection?.close();
      }
    }
  }

  async #connect(): Promise<RedisConnection> {
    const { context, home, env } = this.#parts;
    const { queue, url } = this.#routeState.route;
    ensureKey(home, env);
    const key = await readKey(home, env);
    const address = readAddress(context, url, env);
    const catalogId = context.catalog.id();
    return RedisConnection.open({ address, key, queue, catalogId }, this.#closing.signal);
  }

  /** Returns after a gap in polling, so that a new reconciler starts every deadline again. */
  async #serve(connection: RedisConnection): Promise<void> {
    const { clock, context } = this.#parts;
    const routeState = this.#routeState;
    const reconciler = new Reconciler(routeState, connection);
    await connection.writeKeySample();
    // A withdrawn job must not be handed over again while its command is still stopping.
    if (await reconciler.withdrawUnknownJobs()) {
      const until = clock.now() + STOP_GRACE_MS;
      for (; clock.now() < until && !this.#closing.signal.aborted; await this.#sleep(HEARTBEAT_MS))
        this.#woken = false;
    }
    let [roundAt, reviewedAt] = [clock.now(), -Infinity];

    while (!this.#closing.signal.aborted) {
      this.#woken = false;
      const collected = await collectResults(routeState, connection);
      const removed = await this.#removeEnded(connection);
      if (Math.abs(clock.now() - roundAt) > MAX_ROUND_GAP_MS) return;
      roundAt = reconciler.observedUntil = clock.now();

      let more = collected >= 100 || removed === PAGE;
      if (Math.abs(roundAt - reviewedAt) >= HEARTBEAT_MS / 2) {
        reconciler.markAlive(await collectHeartbeats(routeState, connection));
        const running = routeState.workers.tokens().flatMap((token) => routeState.outbox.find(token) ?? []);
        await Promise.all(running.map((run) => collectOutput(routeState, connection, run)));
        this.#setState('up', null);
        // Waiting results are collected before any run can be declared lost.
        const settledSome = collected < 100 && (await reconciler.review());
        reviewedAt = settledSome ? -Infinity : roundAt;
        more ||= settledSome;
      }
      more = (await reconciler.send()) || more;
      if (!more)
        await this.#sleep(countHandedOver(context, routeState.route) > 0 ? BUSY_POLL_MS : IDLE_POLL_MS);
    }
  }

  async #removeEnded(connection: RedisConnection): Promise<number> {
    const tokens = this.#routeState.outbox.ended(PAGE);
    if (tokens.length === 0) return 0;
    await connection.forget(tokens);
    this.#routeState.outbox.remove(tokens);
    if (countHandedOver(this.#parts.context, this.#routeState.route) === 0) this.#parts.onEmptied();
    return tokens.length;
  }

  /** Takes back runs that were never sent. A sent run is declared lost only if its queue no longer uses this Redis. */
  #settleWithoutRedis(): void {
    const { context, outbox, workers, route } = this.#routeState;
    try {
      const hasLeft = findQueue(context, route.queue)?.remote !== route.url;
      this.#leftAndDownSince = hasLeft ? (this.#leftAndDownSince ?? context.now()) : null;
      const givesUp =
        context.now() - (this.#leftAndDownSince ?? Infinity) >= lostAfterMs(workers.longestLeaseMs);
      const reason = 'Its queue stopped using a Redis that could not be reached';
      this.#routeState.settle(
        (hasLeft ? outbox.after(0, PAGE) : outbox.cancelled(PAGE))
          .filter(({ epoch }) => epoch === null || givesUp)
          .map((handover) => ({
            handover,
            ending: { type: handover.epoch === null ? 'unstarted' : 'lost', reason },
          })),
      );
      if (givesUp) outbox.remove(outbox.ended(PAGE));
      if (hasLeft) this.#parts.onEmptied();
    } catch {
      // The catalog cannot be written to either. The next round tries again.
    }
  }

  #setState(state: 'up' | 'down', error: Error | null): void {
    const { catalog } = this.#parts.context;
    const { queue } = this.#routeState.route;
    const changed = state !== this.state;
    [this.state, this.#problem] = [state, error && describeError(error)];
    if (state === 'up') this.#leftAndDownSince = null;
    catalog.mark('remotes');
    if (!changed) return;
    if (error) catalog.emit(redisLost, { queue, error });
    else catalog.emit(redisReached, { queue });
    this.#parts.onChange();
  }

  async #sleep(ms: number): Promise<void> {
    if (this.#woken) return;
    await withTimeout(this.#parts.clock, ms, new Promise<void>((resolve) => (this.#endSleep = resolve)));
  }
}
