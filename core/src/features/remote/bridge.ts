import { describeError, SECOND, type Remote } from '../../contract/index.ts';
import type { Route } from '../../queue/context.ts';
import { countHandedOver, readAddress } from '../../queue/store/handovers.ts';
import type { Clock } from '../../timers/clock.ts';
import { Audit } from './audit.ts';
import { collectHeartbeats, collectOutput, collectResults } from './collecting.ts';
import { Desk, type DeskParts } from './desk.ts';
import { ensureKey, readKey } from './key.ts';
import { BEAT_MS, ENDING_MS, patienceMs } from './lease.ts';
import { Line } from './line.ts';
import { explainRedisError } from './redis.ts';

const BUSY_MS = 100;
const RESTING_MS = 3 * SECOND;
const RECONNECT_MS = 2 * SECOND;
// After a longer gap between two rounds, as in a sleep, the engine has not been watching.
const BREAK_MS = 10 * SECOND;
const PAGE = 500;

export interface BridgeParts extends DeskParts {
  clock: Clock;
  home: string;
  env: NodeJS.ProcessEnv;
  /** Told when it has gone up or down. */
  onChange: () => void;
  /** Told when it has nothing more in Redis, which its queue may have left. */
  onEmptied: () => void;
}

/** Carries one queue's jobs to one Redis and their results back, and keeps connecting until it is closed. */
export class Bridge {
  state: Exclude<Remote['state'], 'off'> = 'connecting';
  readonly #parts: BridgeParts;
  readonly #desk: Desk;
  readonly #closing = new AbortController();
  #problem: string | null = null;
  #leftAndDownSince: number | null = null;
  #woken = false;
  #endRest: () => void = () => {};

  constructor(parts: BridgeParts, route: Route) {
    this.#parts = parts;
    this.#desk = new Desk(parts, route);
    void this.#run();
  }

  describe(): Pick<Remote, 'state' | 'problem' | 'workers' | 'refused' | 'lastRefusal'> {
    const { roster, refused, lastRefusal } = this.#desk;
    return {
      state: this.state,
      problem: this.#problem,
      workers: roster.list(this.#parts.clock.now()),
      refused,
      lastRefusal,
    };
  }

  wake(): void {
    this.#woken = true;
    this.#endRest();
  }

  close(): void {
    this.#closing.abort();
    this.wake();
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      let line: Line | undefined;
      try {
        line = await this.#connect();
        await this.#serve(line);
      } catch (error) {
        if (signal.aborted) return;
        this.#become('down', describeError(explainRedisError(error, this.#desk.route.url)));
        this.#settleWithoutRedis();
        this.#woken = false;
        await this.#rest(RECONNECT_MS);
      } finally {
        line?.close();
      }
    }
  }

  async #connect(): Promise<Line> {
    const { context, home, env } = this.#parts;
    const { queue, url } = this.#desk.route;
    ensureKey(home, env);
    const key = await readKey(home, env);
    const address = readAddress(context, url, env);
    return Line.open({ address, key, queue, catalogId: context.catalog.id() }, this.#closing.signal);
  }

  /** Returns after a break in the watch, as what it has seen until then counts for nothing. */
  async #serve(line: Line): Promise<void> {
    const { clock, context } = this.#parts;
    const desk = this.#desk;
    const audit = new Audit(desk, line);
    await line.leaveSample();
    // The job of a stray must not be handed over again while its command is still ending.
    if (await audit.recallStrays()) {
      const until = clock.now() + ENDING_MS;
      for (; clock.now() < until && !this.#closing.signal.aborted; await this.#rest(BEAT_MS))
        this.#woken = false;
    }
    let [roundAt, reviewedAt] = [clock.now(), -Infinity];

    while (!this.#closing.signal.aborted) {
      this.#woken = false;
      const collected = await collectResults(desk, line);
      const tidied = await this.#tidy(line);
      if (Math.abs(clock.now() - roundAt) > BREAK_MS) return;
      roundAt = audit.watchedUpTo = clock.now();

      let more = collected >= 100 || tidied === PAGE;
      if (Math.abs(roundAt - reviewedAt) >= BEAT_MS / 2) {
        audit.noteSigns(await collectHeartbeats(desk, line));
        const running = desk.roster.tokens().flatMap((token) => desk.outbox.find(token) ?? []);
        await Promise.all(running.map((run) => collectOutput(desk, line, run)));
        this.#become('up', null);
        // A backlog of results is collected before any run is judged.
        const settledSome = collected < 100 && (await audit.review());
        reviewedAt = settledSome ? -Infinity : roundAt;
        more ||= settledSome;
      }
      more = (await audit.send()) || more;
      if (!more) await this.#rest(countHandedOver(context, desk.route) > 0 ? BUSY_MS : RESTING_MS);
    }
  }

  async #tidy(line: Line): Promise<number> {
    const tokens = this.#desk.outbox.ended(PAGE);
    if (tokens.length === 0) return 0;
    await line.forget(tokens);
    this.#desk.outbox.remove(tokens);
    if (countHandedOver(this.#parts.context, this.#desk.route) === 0) this.#parts.onEmptied();
    return tokens.length;
  }

  /** What was never sent can be taken back. What was is given up only once its queue has left this Redis. */
  #settleWithoutRedis(): void {
    const { context, outbox, roster, route } = this.#desk;
    try {
      const hasLeft =
        context.catalog.number(
          'SELECT remote IS ? AS value FROM queues WHERE name = ?',
          route.url,
          route.queue,
        ) !== 1;
      this.#leftAndDownSince = hasLeft ? (this.#leftAndDownSince ?? context.now()) : null;
      const givesUp =
        context.now() - (this.#leftAndDownSince ?? Infinity) >= patienceMs(roster.longestLeaseMs);
      const reason = 'Its queue left a Redis that could not be reached';
      this.#desk.settle(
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

  #become(state: 'up' | 'down', problem: string | null): void {
    const changed = state !== this.state || problem !== this.#problem;
    [this.state, this.#problem] = [state, problem];
    if (state === 'up') this.#leftAndDownSince = null;
    this.#parts.context.catalog.mark('remotes');
    if (changed) this.#parts.onChange();
  }

  async #rest(ms: number): Promise<void> {
    if (this.#woken) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const cancel = this.#parts.clock.after(ms, resolve);
    this.#endRest = resolve;
    await promise.finally(cancel);
  }
}
