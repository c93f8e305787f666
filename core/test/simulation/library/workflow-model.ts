import type { SimulatedMachine } from '../common/machine.ts';
import type { Observer, SeenEvent } from '../common/observer.ts';
import { iso, type Trace } from '../common/trace.ts';
import type { JobModel } from './job-model.ts';
import { SweepModel } from './sweep-model.ts';
import type { Plan } from './workflow-plan.ts';

export interface ModelWorkflow {
  id: number;
  plan: Plan;
  state: 'running' | 'paused' | 'ended';
  /** How it last ended, as a job state. */
  result: string | null;
  done: Set<string>;
  /** The job of each step that has one. */
  jobs: Map<string, number>;
  /** Signals that were sent and that no step has consumed yet. */
  signals: string[];
  /** The time that each timer was first armed for in this run. */
  firstDue: Map<string, number>;
  fired: Set<string>;
}

export interface Arming {
  workflowId: number;
  timer: string;
  dueAt: number;
}

const stepOf = (timer: string): string => timer.replace('step:', '');

/** Checks each history event as it is committed against the plan, the clock and what the handlers did. */
export class WorkflowModel {
  readonly plans = new Map<string, Plan>();
  readonly all = new Map<number, ModelWorkflow>();
  /** The armed timers that have neither fired nor been cancelled. */
  readonly armings = new Map<number, Arming>();
  readonly sweeps: SweepModel;
  readonly #machine: SimulatedMachine;
  readonly #observer: Observer;
  readonly #jobs: JobModel;
  readonly #trace: Trace;
  #lastId = 0;

  constructor(machine: SimulatedMachine, observer: Observer, jobs: JobModel, trace: Trace) {
    [this.#machine, this.#observer, this.#jobs, this.#trace] = [machine, observer, jobs, trace];
    this.sweeps = new SweepModel(observer, trace);
  }

  get unfinished(): ModelWorkflow[] {
    return [...this.all.values()].filter(({ state }) => state !== 'ended');
  }

  observe(): void {
    const due = [...this.armings.values()].filter(({ dueAt }) => dueAt <= this.#machine.clock.now());
    const events = this.#observer.events(this.#lastId);
    for (const event of events) {
      this.#lastId = event.id;
      this.#trace.note(
        `workflow ${event.workflowId}: ${event.id} ${event.type} ${event.subject ?? ''} ${event.data}`,
      );
      if (event.type === 'started') this.#begin(event);
      const workflow = this.all.get(event.workflowId);
      if (workflow) this.#apply(workflow, event);
    }
    this.sweeps.observe(due, events.filter(({ type }) => type === 'timer-fired').length);
  }

  /** Checks that a job that represents a workflow stays unfinished while the workflow is, and then takes its result. */
  audit(): void {
    for (const { id, task, state, seen } of this.#jobs.all.values()) {
      const workflow = task ? undefined : this.all.get(seen?.workflowId ?? 0);
      const mirrored = workflow?.state === 'ended' ? [workflow.result] : ['pending', 'running'];
      if (workflow ? !mirrored.includes(state) : !task && state === 'succeeded')
        this.#trace.fail('no job is lost', `Job ${id} is ${state}, unlike its workflow.`);
    }
  }

  #begin({ workflowId: id, name }: SeenEvent): void {
    const [plan, before] = [this.plans.get(name), this.all.get(id)];
    if (!plan || (before && !before.fired.has('repeat')))
      return this.#failStepOrder(id, 'started without a request');
    if (!before) this.#trace.count('workflows');
    // prettier-ignore
    this.all.set(id, { id, plan, state: 'running', result: null, done: new Set(), jobs: new Map(), signals: [], firstDue: new Map(), fired: new Set() });
  }

  #apply(workflow: ModelWorkflow, event: SeenEvent): void {
    const { id, plan, done } = workflow;
    const subject = event.subject ?? '';
    const data = JSON.parse(event.data) as { jobId?: number; dueAt?: number; arming?: number };
    switch (event.type) {
      case 'paused':
        workflow.state = 'paused';
        return;
      case 'resumed':
        workflow.state = 'running';
        return;
      case 'retried':
        workflow.state = 'running';
        for (const job of this.#jobs.all.values())
          if (!job.task && job.seen?.workflowId === id) this.#jobs.watch(job);
        return;
      case 'signalled':
        return void workflow.signals.push(subject);
      case 'step-started':
        if (done.has(subject) || !plan.steps.get(subject)?.after.every((name) => done.has(name)))
          this.#failStepOrder(id, `began ${subject} out of order`);
        if (data.jobId !== undefined) workflow.jobs.set(subject, data.jobId);
        return;
      case 'step-succeeded':
        return this.#succeed(workflow, subject);
      case 'timer-armed':
        return this.#arm(workflow, event.id, subject, data.dueAt ?? NaN);
      case 'timer-fired':
        return this.#fire(workflow, data.arming ?? NaN);
      case 'timer-cancelled':
        return void this.armings.delete(data.arming ?? NaN);
      case 'succeeded':
      case 'timed-out':
      case 'failed':
      case 'cancelled':
        return this.#end(workflow, event.type);
    }
  }

  #succeed({ id, plan, done, jobs, signals }: ModelWorkflow, name: string): void {
    const step = plan.steps.get(name)?.step;
    const signal = step && 'signal' in step ? signals.indexOf(step.signal) : -1;
    if (signal >= 0) signals.splice(signal, 1);
    const worked = this.#jobs.all.get(jobs.get(name) ?? 0)?.handlerRun?.outcome?.type === 'done';
    if (done.has(name) || (signal < 0 && !worked))
      this.#failStepOrder(id, `marked ${name} as succeeded with no signal or successful run`);
    done.add(name);
  }

  #arm({ id, plan, firstDue }: ModelWorkflow, arming: number, timer: string, stored: number): void {
    const step = plan.steps.get(stepOf(timer))?.step;
    const sleepMs =
      step && 'sleepMs' in step
        ? step.sleepMs
        : timer === 'repeat'
          ? plan.definition.repeatAfterMs
          : undefined;
    const limitMs = step && 'signal' in step ? step.timeoutMs : plan.definition.deadlineMs;
    // A retry resumes a sleep with its original due time, and restarts a time limit.
    const resumed = sleepMs === undefined ? undefined : firstDue.get(timer);
    const dueAt = resumed ?? this.#machine.clock.now() + (sleepMs ?? limitMs ?? NaN);
    if (stored !== dueAt) this.#failTimer(`Workflow ${id} armed ${timer} for ${stored}, not ${dueAt}.`);
    firstDue.set(timer, dueAt);
    this.armings.set(arming, { workflowId: id, timer, dueAt });
  }

  #fire({ id, plan, done, fired }: ModelWorkflow, arming: number): void {
    const armed = this.armings.get(arming);
    if (armed?.workflowId !== id) return this.#failTimer(`Arming ${arming} fired, and was not live.`);
    if (armed.dueAt > this.#machine.clock.now())
      this.#failTimer(`Arming ${arming} fired, and is due at ${iso(armed.dueAt)}.`);
    this.armings.delete(arming);
    fired.add(armed.timer);
    if ('sleepMs' in (plan.steps.get(stepOf(armed.timer))?.step ?? {})) done.add(stepOf(armed.timer));
    this.#trace.count('timers fired');
  }

  #end(workflow: ModelWorkflow, how: string): void {
    const { id, plan, done, fired } = workflow;
    if (how === 'succeeded' && done.size < plan.steps.size)
      this.#failStepOrder(id, 'succeeded with unfinished steps');
    if (how === 'timed-out' && !fired.delete('deadline'))
      this.#failStepOrder(id, 'timed out before its deadline');
    [workflow.state, workflow.result] = ['ended', how === 'timed-out' ? 'failed' : how];
    for (const jobId of workflow.jobs.values()) {
      const job = this.#jobs.all.get(jobId);
      if (job) job.cancel ??= 'allowed';
    }
  }

  #failStepOrder(id: number, detail: string): void {
    this.#trace.fail('steps run in order, and succeed once', `Workflow ${id} ${detail}.`);
  }

  #failTimer(detail: string): void {
    this.#trace.fail('an arming fires once, and never early', detail);
  }
}
