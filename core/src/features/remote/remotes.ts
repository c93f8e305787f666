import type { Remote, RemoteState } from '../../contract/index.ts';
import type { Route, Wait } from '../../queue/context.ts';
import { countHandedOver, listRoutes } from '../../queue/store/handovers.ts';
import { readPayload } from '../../queue/store/job-reader.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { featuresBeyond } from './levels.ts';
import type { OutboxRelay } from './outbox-relay.ts';

const REMOTES = 'remotes';

const keyOf = ({ queue, url }: Route): string => `${url} ${queue}`;

/** Keeps one relay for each route. With no route, the relay code and BullMQ are never loaded. */
export class Remotes {
  readonly #runtime: OwnerRuntime;
  readonly #relays = new Map<string, OutboxRelay>();
  #started = false;

  constructor(runtime: OwnerRuntime) {
    this.#runtime = runtime;
  }

  list(): Remote[] {
    const { context } = this.#runtime;
    return listRoutes(context).map((route) => ({
      ...route,
      handedOver: countHandedOver(context, route),
      ...(this.#relays.get(keyOf(route))?.describe() ?? {
        state: this.stateOf(route),
        problem: null,
        workers: [],
        refused: 0,
        lastRefusal: null,
      }),
    }));
  }

  start(): void {
    const { catalog, stopping } = this.#runtime;
    this.#started = true;
    this.#scheduleSync();
    catalog.onChange((topic) => {
      if (topic === 'queues') this.#scheduleSync();
      if (topic === 'queues' || topic === 'handovers')
        for (const relay of this.#relays.values()) relay.wake();
    });
    stopping.addEventListener('abort', () => this.#relays.forEach((relay) => relay.close()));
  }

  stateOf(route: Route): RemoteState {
    return this.#relays.get(keyOf(route))?.state ?? (this.#started ? 'connecting' : 'off');
  }

  /** Undefined unless there are workers, and all are too old for the job. */
  waitForNewerWorker(route: Route, jobId: number): Wait | undefined {
    const level = this.#relays.get(keyOf(route))?.highestWorkerLevel();
    if (!level) return undefined;
    const payload = readPayload(this.#runtime.context, jobId);
    const keys = featuresBeyond(level, payload).map(({ name }) => name);
    if (keys.length === 0) return undefined;
    return { reason: 'worker', words: `a worker with a newer Lull, which knows ${keys.join(' and ')}` };
  }

  #scheduleSync(): void {
    const { context, timers, clock, stopping } = this.#runtime;
    if (stopping.aborted) return;
    if (timers.has(REMOTES)) timers.request(REMOTES, clock.now() + 10);
    else if (listRoutes(context).length > 0)
      timers.ensure(
        REMOTES,
        withRetry(() => this.#syncRelays()),
      );
  }

  async #syncRelays(): Promise<TimerResult> {
    const { OutboxRelay } = await import('./outbox-relay.ts');
    const { catalog, clock, context, runner, stopping } = this.#runtime;
    const { home, env } = this.#runtime.owner;
    const tasks = this.#runtime.get(BuiltInTasks);
    const routes = new Map(stopping.aborted ? [] : listRoutes(context).map((route) => [keyOf(route), route]));
    for (const [key, relay] of this.#relays) {
      if (routes.has(key)) continue;
      relay.close();
      this.#relays.delete(key);
      catalog.mark('remotes');
    }
    for (const [key, route] of routes) {
      if (this.#relays.has(key)) continue;
      const relay = new OutboxRelay(
        {
          context,
          clock,
          home,
          env,
          files: tasks.files,
          onSettled({ runId, jobId, outcome, outputBytes }) {
            tasks.outputCap.add(outputBytes);
            runner.noteSettledOnWorker(runId, jobId, outcome);
          },
          onChange: () => {
            catalog.mark('activity');
            catalog.mark('status');
            runner.wake();
          },
          onEmptied: () => this.#scheduleSync(),
        },
        route,
      );
      this.#relays.set(key, relay);
    }
    return successResult(routes.size, { type: 'stop' });
  }
}
