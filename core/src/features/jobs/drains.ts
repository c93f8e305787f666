import {
  describeError,
  LullError,
  toIso,
  tryOr,
  type Drain as DrainModel,
  type Input,
} from '../../contract/index.ts';
import type { Drain } from '../../queue/run/drain.ts';
import type { ApiHandlers, FeatureRuntime, MethodOf } from '../feature.ts';
import { OpenDrains } from './open-drains.ts';

const MAX_ENDED_KEPT = 20;

interface Entry {
  model: DrainModel;
  drain: Drain;
  stop: AbortController;
  ended: Promise<void>;
}

/** The drains that clients have started. Any client can watch or stop them. */
export class Drains {
  readonly #runtime: FeatureRuntime;
  #entries: Entry[] = [];
  #lastId = 0;

  constructor(runtime: FeatureRuntime) {
    this.#runtime = runtime;
  }

  covers(queue: string): boolean {
    if (this.#runtime.stopping.aborted) return false;
    return this.#running().some(({ model }) => !model.stopping && (model.queue ?? queue) === queue);
  }

  /** Resolves once no drain is running. */
  async whenAllEnded(): Promise<void> {
    while (this.#running().length > 0) await Promise.all(this.#entries.map((entry) => entry.ended));
  }

  list(): DrainModel[] {
    const paused = this.#runtime.runner.runs.filter((run) => run.paused && run.pauses.has('user'));
    return this.#entries.map(present).map((drain) => {
      const pausedJobs = paused
        .filter(({ claim }) => drain.endedAt === null && (drain.queue ?? claim.queue) === claim.queue)
        .map(({ claim }) => claim.jobId);
      return pausedJobs.length > 0 ? { ...drain, pausedJobs } : drain;
    });
  }

  start({ queue, maxJobs, forMs }: Input<'drains.start'>): DrainModel {
    const { catalog, clock } = this.#runtime;
    const deadline = forMs === undefined ? undefined : clock.now() + forMs;
    const stop = new AbortController();
    const drain = this.#runtime.startDrain({ queue, maxJobs, deadline, signal: stop.signal });
    // If the catalog cannot be written, the drain's first step reports that.
    const close = tryOr(() => this.#runtime.get(OpenDrains).open(queue ?? null), null);
    const model: DrainModel = {
      id: ++this.#lastId,
      queue: queue ?? null,
      maxJobs: maxJobs ?? null,
      deadline: toIso(deadline ?? null),
      startedAt: toIso(clock.now()),
      endedAt: null,
      stopping: false,
      finished: 0,
      running: 0,
      remaining: 0,
      continued: [],
      report: null,
      error: null,
    };
    const end = (result: Partial<DrainModel>): void => {
      if (close) tryOr(close, undefined);
      Object.assign(model, result, {
        endedAt: toIso(clock.now()),
        finished: drain.finished,
        continued: drain.continued,
      });
      catalog.mark('drains');
    };
    const ended = drain.report.then(
      async (report) => {
        await this.#runtime.whenIdle();
        // The engine may have closed its catalog meanwhile.
        const results = tryOr(() => drain.countResults(), {});
        end({ report: { ...report, ...results, nextReadyAt: toIso(report.nextReadyAt) } });
      },
      (error: unknown) => end({ error: describeError(error) }),
    );

    const entry = { model, drain, stop, ended };
    this.#entries = [entry, ...this.#entries].filter(
      (old, index) => index <= MAX_ENDED_KEPT || !old.model.endedAt,
    );
    catalog.mark('drains');
    return present(entry);
  }

  stop(id: number): DrainModel {
    const entry = this.#entries.find(({ model }) => model.id === id);
    if (!entry)
      throw new LullError('not-found', `There is no drain ${id}.`, 'Drains end when their engine stops.');
    entry.model.stopping = entry.model.endedAt === null;
    entry.stop.abort();
    this.#runtime.catalog.mark('drains');
    return present(entry);
  }

  #running(): Entry[] {
    return this.#entries.filter((entry) => entry.model.endedAt === null);
  }
}

function present({ model, drain }: Entry): DrainModel {
  return model.endedAt === null
    ? { ...model, ...drain.progress(), continued: drain.continued }
    : { ...model, stopping: false };
}

export const drainHandlers: ApiHandlers<MethodOf<'drains'>> = {
  'drains.start': (runtime, input) => {
    if (!runtime.owner.host)
      throw new LullError('unavailable', 'No engine is running.', 'Start one with: lull serve');
    return runtime.get(Drains).start(input);
  },
  'drains.stop': (runtime, { id }) => runtime.get(Drains).stop(id),
  'drains.list': (runtime) => runtime.get(Drains).list(),
};
