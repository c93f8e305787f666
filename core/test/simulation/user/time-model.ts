import { MINUTE } from '../../../src/contract/index.ts';
import type { WaitingJob } from '../common/observer.ts';
import { findTag, type Definition } from './records.ts';
import type { NeedName } from './surroundings.ts';
import type { UserSimulation } from './user-simulation.ts';

/** An engine's timers back off after a failed write, and may take this long to catch up. */
const RECOVERS_WITHIN_MS = MINUTE;

export interface TrueJob extends Omit<WaitingJob, 'payload'> {
  definition: Definition | undefined;
  isPausedByUser: boolean | 'unknown';
}

/** What was really so, for a stretch of time in which none of it changed. */
export interface Stretch {
  from: number;
  to: number;
  isAsleep: boolean;
  /** A host is alive. It is `isUp` if it is also ready, and not stopping. */
  hasHost: boolean;
  isUp: boolean;
  /** The monotonic time of the latest crash. */
  crashedAt: number;
  /** Writes are failing, or were a moment ago. */
  isTroubled: boolean;
  isUserThere: boolean;
  missing: NeedName[];
  closedQueues: string[];
  /** A drain may cover these. */
  drained: string[];
  commands: { jobId: number; locks: string[]; isPaused: boolean; hasWorkLeft: boolean }[];
  stored: { jobs: Map<number, TrueJob>; pausedQueues: string[]; fullQueues: string[]; locks: string[] };
}

/** Keeps its own account of each stretch of time, from the machine, the keeper and the user, to check receipts by. */
export class TimeModel {
  stretches: Stretch[] = [];
  /** Jobs up to this one, and times up to this one, have been through a wrong clock or a restore. */
  doubtful = { jobId: 0, until: 0 };
  readonly #simulation: UserSimulation;
  readonly #workedMs = new Map<number, number>();
  #at: number;
  #last = { summary: '', commits: -1, failedWrites: 0, troubledUntil: 0 };

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
    this.#at = simulation.now;
    // Nothing changes while time moves, so what holds just after it has moved held throughout.
    const { clock } = simulation.machine;
    const { after, advance, jump } = clock;
    clock.after = (delayMs, callback) => after(delayMs, () => (this.#note(false), callback()));
    clock.advance = (ms) => advance(ms).then(() => this.#note(false));
    clock.jump = (ms) => (this.#note(false), jump(ms), this.#note(true));
  }

  workedMs(runId: number): number {
    return this.#workedMs.get(runId) ?? 0;
  }

  /** Call when the clock has been set, or the catalog replaced. */
  doubtAllSoFar(): void {
    const { machine, model } = this.#simulation;
    this.stretches = [];
    this.doubtful = {
      jobId: Math.max(this.doubtful.jobId, ...model.records.jobs.keys()),
      until: machine.furthest,
    };
  }

  #note(isAsleep: boolean): void {
    const { now, faults, keeper, model, observer, surroundings, machine, readyHost } = this.#simulation;
    const from = this.#at;
    this.#at = now;
    if (now <= from || !observer.catalog.db.open) return;
    const { running } = keeper;
    for (const command of isAsleep ? [] : running.filter((each) => keeper.isWorking(each)))
      this.#workedMs.set(command.runId, this.workedMs(command.runId) + now - from);

    const [last, previous] = [this.#last, this.stretches.at(-1)];
    if (faults.failedWrites !== last.failedWrites)
      last.troubledUntil = machine.clock.monotonic() + RECOVERS_WITHIN_MS;
    const state = {
      isAsleep,
      hasHost: this.#simulation.processes.host?.alive === true,
      isUp: readyHost !== undefined && !readyHost.runtime.stopping.aborted,
      crashedAt: machine.crashedAt,
      isTroubled: machine.clock.monotonic() <= last.troubledUntil,
      isUserThere: surroundings.userThereMs !== null,
      drained: [...model.drained],
      missing: [...surroundings.missing.keys()],
      closedQueues: [...model.records.hours.keys()].filter((queue) =>
        [from, now].some((at) => model.isOutsideHours(queue, at) !== false),
      ),
      commands: running.map((command) => ({
        jobId: Number(command.launch.env.LULL_JOB_ID),
        locks: model.definitionOf(command)?.locks ?? [],
        isPaused: keeper.isPaused(command),
        hasWorkLeft: command.hasWorkLeft,
      })),
    };
    const summary = JSON.stringify(state);
    const isStoredSame = previous !== undefined && faults.commits === last.commits;
    if (isStoredSame && summary === last.summary) previous.to = now;
    else
      this.stretches.push({
        from,
        to: now,
        ...state,
        stored: isStoredSame ? previous.stored : this.#readStored(),
      });
    Object.assign(last, { summary, commits: faults.commits, failedWrites: faults.failedWrites });
  }

  #readStored(): Stretch['stored'] {
    const { observer, model } = this.#simulation;
    const jobs = observer.waitingJobs().map(({ payload, ...row }): [number, TrueJob] => {
      const record = model.records.jobs.get(row.id);
      const definition = model.definitions.get(findTag(payload) ?? '');
      return [
        row.id,
        {
          ...row,
          definition,
          isPausedByUser: record?.turn?.isPaused ?? false,
        },
      ];
    });
    return {
      jobs: new Map(jobs),
      pausedQueues: observer.pausedQueues(),
      fullQueues: observer.fullQueues(),
      locks: observer.heldLocks(),
    };
  }
}
