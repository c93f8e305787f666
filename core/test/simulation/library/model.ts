import type { SimulatedMachine } from '../common/machine.ts';
import type { Fingerprints, Observer, SeenJob } from '../common/observer.ts';
import type { Trace } from '../common/trace.ts';
import { JobModel, type ModelJob } from './job-model.ts';
import type { ScheduleModel } from './schedule-model.ts';
import { WorkflowModel } from './workflow-model.ts';

/** The expected state. It is kept outside the catalog and compared with it after every commit. */
export class Model {
  readonly jobs: JobModel;
  readonly workflows: WorkflowModel;
  readonly schedules = new Map<string, ScheduleModel>();
  readonly #observer: Observer;
  readonly #trace: Trace;
  #fingerprints: Fingerprints | null = null;

  constructor(machine: SimulatedMachine, observer: Observer, trace: Trace) {
    [this.#observer, this.#trace] = [observer, trace];
    this.jobs = new JobModel(machine, observer, trace);
    this.workflows = new WorkflowModel(machine, observer, this.jobs, trace);
    this.jobs.onAdded = (job, row) => this.#added(job, row);
    this.jobs.onClaimed = (job) => this.#claimed(job);
  }

  /** With `everything`, it also compares the tables that look unchanged, since the model may have changed instead. */
  observe(everything = false): void {
    const [before, fingerprints] = [everything ? null : this.#fingerprints, this.#observer.fingerprints()];
    this.#fingerprints = fingerprints;
    if (fingerprints.schedules !== before?.schedules) this.#observeSchedules();
    if (fingerprints.workflows !== before?.workflows) this.workflows.observe();
    if (fingerprints.jobs !== before?.jobs || fingerprints.runs !== before.runs) this.jobs.observe();
    for (const schedule of this.schedules.values()) schedule.checkFired();
  }

  /** The checks that read a whole table. They hold at any moment. */
  audit(): { recoveries: number } {
    this.jobs.audit();
    this.workflows.audit();
    for (const schedule of this.schedules.values()) schedule.audit(this.#observer.ledger(schedule.name));
    return { recoveries: this.workflows.sweeps.audit() };
  }

  /** Whether the schedule's overlap policy makes the job wait for another of its jobs or workflows. */
  awaitsTurn({ id, seen }: ModelJob): boolean {
    const schedule = this.schedules.get(seen?.schedule ?? '');
    if (!schedule || schedule.policies.overlap === 'allow') return false;
    // A workflow that was cancelled has ended before its steps have stopped.
    const isStepOfSchedule = (step: ModelJob): boolean =>
      Boolean(step.seen?.workflowId) &&
      [...this.jobs.all.values()].some(
        (parent) =>
          parent.seen?.workflowId === step.seen?.workflowId && parent.seen?.schedule === schedule.name,
      );
    if (
      this.jobs.unfinished.some((other) => other.id !== id && other.runId !== null && isStepOfSchedule(other))
    )
      return true;
    return this.jobs.unfinished.some(
      (other) =>
        other.id !== id &&
        other.seen?.schedule === schedule.name &&
        (other.runId !== null ||
          (this.workflows.all.get(other.seen.workflowId ?? 0)?.state ?? 'ended') !== 'ended'),
    );
  }

  #observeSchedules(): void {
    for (const { name, position } of this.#observer.schedules()) {
      const schedule = this.schedules.get(name);
      if (!schedule) continue;
      if ((schedule.position ?? position) !== position) {
        this.#trace.note(`schedule ${name} is accounted for`);
        for (const job of schedule.ticked(
          this.jobs.unfinished.filter(({ seen }) => seen?.schedule === name),
        )) {
          this.jobs.cancelled(job);
          this.#trace.count('runs replaced');
        }
      }
      schedule.position = position;
    }
  }

  #added(job: ModelJob, { id, kind, schedule, scheduledFor, workflowId }: SeenJob): void {
    this.#trace.note(`job ${id}, ${kind}, is added by ${schedule ?? `workflow ${workflowId}`}`);
    const workflow = this.workflows.all.get(workflowId ?? 0);
    if (workflow?.state === 'ended') job.cancel = 'allowed';
    if (schedule !== null) this.schedules.get(schedule)?.gotJob(scheduledFor ?? NaN, job);
    else if (![...(workflow?.jobs.values() ?? [])].includes(id))
      this.#trace.fail(
        'no job is lost',
        `Job ${id} was stored, but no request, schedule or workflow added it.`,
      );
  }

  #claimed(job: ModelJob): void {
    if (this.awaitsTurn(job))
      this.#trace.fail('schedules keep their policies', `Job ${job.id} overlaps another of its schedule.`);
  }
}
