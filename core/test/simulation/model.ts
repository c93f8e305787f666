import { JobModel, type ModelJob } from './job-model.ts';
import type { SimulatedMachine } from './machine.ts';
import type { Marks, Observer, SeenJob } from './observer.ts';
import type { ScheduleModel } from './schedule-model.ts';
import type { Trace } from './trace.ts';
import { WorkflowModel } from './workflow-model.ts';

/** What must be true, kept outside the catalog and compared with it after every commit. */
export class Model {
  readonly jobs: JobModel;
  readonly workflows: WorkflowModel;
  readonly schedules = new Map<string, ScheduleModel>();
  readonly #observer: Observer;
  readonly #trace: Trace;
  #marks: Marks | null = null;

  constructor(machine: SimulatedMachine, observer: Observer, trace: Trace) {
    [this.#observer, this.#trace] = [observer, trace];
    this.jobs = new JobModel(machine, observer, trace);
    this.workflows = new WorkflowModel(machine, observer, this.jobs, trace);
    this.jobs.onAdded = (job, row) => this.#added(job, row);
    this.jobs.onClaimed = (job) => this.#claimed(job);
  }

  /** With `everything`, also the parts that look unchanged, as the model may have changed instead. */
  observe(everything = false): void {
    const [before, marks] = [everything ? null : this.#marks, this.#observer.marks()];
    this.#marks = marks;
    if (marks.schedules !== before?.schedules) this.#observeSchedules();
    if (marks.workflows !== before?.workflows) this.workflows.observe();
    if (marks.jobs !== before?.jobs || marks.runs !== before.runs) this.jobs.observe();
    for (const schedule of this.schedules.values()) schedule.checkFired();
  }

  /** The checks that read a whole table. They hold at any moment. */
  audit(): { recoveries: number } {
    this.jobs.audit();
    this.workflows.audit();
    for (const schedule of this.schedules.values()) schedule.audit(this.#observer.ledger(schedule.name));
    return { recoveries: this.workflows.sweeps.audit() };
  }

  /** Whether the job's schedule has it wait for another of its jobs or workflows. */
  awaitsTurn({ id, seen }: ModelJob): boolean {
    const schedule = this.schedules.get(seen?.schedule ?? '');
    if (!schedule || schedule.policies.overlap === 'allow') return false;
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
        schedule.ticked(this.jobs.unfinished.some(({ seen }) => seen?.schedule === name));
      }
      schedule.position = position;
    }
  }

  #added(job: ModelJob, { id, kind, schedule, scheduledFor, workflowId }: SeenJob): void {
    this.#trace.note(`job ${id}, ${kind}, is added by ${schedule ?? `workflow ${workflowId}`}`);
    const workflow = this.workflows.all.get(workflowId ?? 0);
    if (workflow?.state === 'ended') job.cancel = 'allowed';
    if (schedule !== null) this.schedules.get(schedule)?.gotJob(scheduledFor ?? NaN);
    else if (![...(workflow?.jobs.values() ?? [])].includes(id))
      this.#trace.fail('no job is lost', `Job ${id} was stored, and nobody was told.`);
  }

  #claimed(job: ModelJob): void {
    if (this.awaitsTurn(job))
      this.#trace.fail('schedules keep their policies', `Job ${job.id} overlaps another of its schedule.`);
  }
}
