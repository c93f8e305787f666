import { isUnfinished } from '../../../src/contract/index.ts';
import type { Command } from './fake-keeper.ts';
import type { JobRecord, Turn } from './records.ts';
import type { UserSimulation } from './user-simulation.ts';

export const turnOf = (job: JobRecord): Turn =>
  (job.turn ??= {
    isPaused: false,
    isAtFront: false,
    mayBeAhead: false,
    mayBeForced: false,
    forcedRunId: null,
  });

/** Checks each claim against the jobs that the user has paused, moved to the front or started. */
export class TurnModel {
  readonly #simulation: UserSimulation;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
  }

  jobOf({ runId }: Command): JobRecord | undefined {
    return this.#simulation.model.jobs.find(({ claim }) => claim?.runId === runId);
  }

  isPaused(command: Command): Turn['isPaused'] {
    return this.jobOf(command)?.turn?.isPaused ?? false;
  }

  mayBeForced(command: Command): boolean {
    const turn = this.jobOf(command)?.turn;
    return turn !== undefined && (turn.mayBeForced || turn.forcedRunId === command.runId);
  }

  /** A retry ends a pause, and a job that Lull itself brings back keeps it. */
  jobChanged({ state, turn }: JobRecord): void {
    if (!turn || isUnfinished(state)) return;
    turn.isAtFront = false;
    turn.isPaused &&= 'unknown';
  }

  /** Returns whether the user may have started this run by hand. */
  claimed(job: JobRecord, runId: number, queue: string): boolean {
    const { trace, observer } = this.#simulation;
    const turn = turnOf(job);
    if (turn.isPaused === true) trace.fail('a paused job does not start', `Job ${job.id} started.`);
    const neverStarted = (id: number): boolean =>
      observer.runs([id]).some((run) => run.id === id && run.outcome === 'unstarted');
    const isForced = turn.mayBeForced || (turn.forcedRunId !== null && neverStarted(turn.forcedRunId));
    if (turn.isAtFront) trace.count('runs from the front');
    Object.assign(turn, { isAtFront: false, mayBeForced: false, forcedRunId: isForced ? runId : null });

    const isOverSlots = this.#countWorking(queue) >= observer.slots(queue);
    if (isOverSlots && isForced) trace.count('forced runs past the slots');
    else if (isOverSlots)
      trace.fail('only forced runs exceed the slots', `Job ${job.id} started while queue ${queue} was full.`);
    if (!turn.mayBeAhead) this.#checkNoneIsAhead(job, queue);
    return isForced;
  }

  /** A user who waits for the engine to stop resumes the runs that they have paused. */
  letGo(command: Command): void {
    const [job, { host }] = [this.jobOf(command), this.#simulation.processes];
    if (!job?.turn?.isPaused || host?.state !== 'stopping') return;
    job.turn.isPaused = 'unknown';
    void host.api('jobs.resume', { ids: [job.id] });
  }

  #countWorking(queue: string): number {
    return this.#simulation.keeper.running.filter(
      (command) => command.hasWorkLeft && this.jobOf(command)?.claim?.queue === queue,
    ).length;
  }

  #checkNoneIsAhead({ id }: JobRecord, queue: string): void {
    const { model, observer, trace, now } = this.#simulation;
    const passed = model.jobs.find(
      (other) => other.turn?.isAtFront && observer.waitsOnlyForSlot(other.id, queue, now),
    );
    if (passed) trace.fail('the front goes first', `Job ${id} started before job ${passed.id}.`);
  }
}
