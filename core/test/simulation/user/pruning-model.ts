import { DEFAULT_SETTINGS } from '../../../src/catalog/settings.ts';
import { DAY, isUnfinished, MINUTE } from '../../../src/contract/index.ts';
import type { JobRecord } from './records.ts';
import type { UserSimulation } from './user-simulation.ts';

/** A clock that is ahead looks like a computer that was off, so the engine believes it after this long. */
const BELIEVES_CLOCK_AFTER_MS = 7 * DAY;

/** Checks each job that leaves the catalog against the retention that the user has set. */
export class PruningModel {
  readonly #simulation: UserSimulation;
  #overLimitAt = -Infinity;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
  }

  /** Call after each commit. */
  observe(): void {
    const { observer, model, trace, machine } = this.#simulation;
    const { jobs, records } = model;
    if (jobs.filter(({ state }) => !isUnfinished(state)).length > records.keepJobs)
      this.#overLimitAt = machine.clock.monotonic();
    if (observer.jobCount() >= jobs.length) return;

    const left = new Set(observer.jobs(0, []).map(({ id }) => id));
    const gone = jobs.filter(({ id }) => !left.has(id));
    for (const job of gone) job.pruned = true;
    trace.note(`jobs ${gone.map(({ id }) => id).join(', ')} are pruned`);
    trace.count('jobs pruned', gone.length);
    for (const job of gone) this.#check(job);
  }

  #check(job: JobRecord): void {
    const { model, trace, machine } = this.#simulation;
    if (isUnfinished(job.state)) return trace.fail('no job is lost', `Job ${job.id} has vanished.`);
    const schedule = model.schedules.find(({ id }) => id === job.sourceId);
    if (schedule?.latest?.jobId === job.id && schedule.latest.failed && !schedule.latest.dismissed)
      return trace.fail(
        'a failure stays in sight',
        `Job ${job.id}, the failure of ${schedule.name}, was pruned.`,
      );
    if (this.#mayLookOld(job)) return;
    if (machine.clock.monotonic() - this.#overLimitAt > MINUTE)
      trace.fail(
        'a wrong clock prunes and mutes nothing',
        `Job ${job.id} was pruned, and is neither old nor one too many.`,
      );
    else if (schedule && !model.jobs.some(({ sourceId }) => sourceId === schedule.id))
      trace.fail(
        'a noisy source evicts no other',
        `Job ${job.id}, the last of ${schedule.name}, was pruned.`,
      );
  }

  #mayLookOld({ finished }: JobRecord): boolean {
    const { trueNow, clockSettings } = this.#simulation;
    // An odd number means a wrong clock. The age of a job that ended under one, or of one that saw two, cannot be known.
    const since = clockSettings - finished.clockSettings;
    if (finished.clockSettings % 2 === 1 || since > 2) return true;
    return trueNow - finished.at >= (since === 0 ? DEFAULT_SETTINGS.keepForMs : BELIEVES_CLOCK_AFTER_MS);
  }
}
