import { WORKFLOW_RUNS_KEPT } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { rowFromTemplate } from '../../queue/job-row.ts';
import { moveDependents } from '../../queue/store/dependents.ts';
import { insertJob } from '../../queue/store/enqueue.ts';
import { freeWorkflowLocks } from '../../queue/store/locks.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { decide, listAwaitedSignals, type Decision } from './decide.ts';
import { listLeafSteps } from './definition.ts';
import { signalAwaited, workflowFailed } from './events.ts';
import { WorkflowSnapshot, REPEAT, type HistoryEvent, type NewHistoryEvent } from './history.ts';
import { cancelStepJobs, describeEnd, listStepJobs, updateParentJob } from './step-jobs.ts';
import { appendEvent, readHistory, retireTimerRow, writeTimerRow, type WorkflowRow } from './store.ts';
import { stepGateOf } from './workflow-locks.ts';

/** A workflow with its history in memory. It is valid only inside the transaction that loaded it. */
export class LoadedWorkflow {
  row: WorkflowRow;
  snapshot: WorkflowSnapshot;
  readonly #context: QueueContext;
  #events: HistoryEvent[];

  constructor(context: QueueContext, row: WorkflowRow) {
    this.#context = context;
    this.row = row;
    this.#events = readHistory(context, row.id, row.run);
    this.snapshot = new WorkflowSnapshot(this.#events);
  }

  get hasHistory(): boolean {
    return this.#events.length > 0;
  }

  /** Runs `work` in a nested transaction. If it throws, the state in memory is rolled back too. */
  transact(work: () => void): void {
    const [row, events, length] = [this.row, this.#events, this.#events.length];
    try {
      this.#context.catalog.transact(work);
    } catch (error) {
      [this.row, this.#events] = [row, events.slice(0, length)];
      this.snapshot = new WorkflowSnapshot(this.#events);
      throw error;
    }
  }

  /** Appends an event to the history, and writes or deletes the timer row that it concerns. */
  append(newEvent: NewHistoryEvent): void {
    const event = appendEvent(this.#context, this.row, newEvent);
    this.#events.push(event);
    this.snapshot.apply(event);
    if (event.type === 'timer-armed')
      writeTimerRow(this.#context, this.row.id, {
        timer: event.subject,
        arming: event.id,
        dueAt: event.dueAt,
      });
    if (event.type === 'timer-armed' && event.subject === REPEAT)
      freeWorkflowLocks(this.#context, this.row.id);
    const cancelled = event.type === 'timer-cancelled' && this.snapshot.timers.get(event.subject);
    if (cancelled) retireTimerRow(this.#context, this.row.id, { timer: event.subject, ...cancelled });
  }

  /** Applies the `first` decisions, then those of `decide` until it has none left. */
  advance(first: Decision[] = []): void {
    let decisions = first;
    const started = new Set<string>();
    do {
      for (const decision of decisions) {
        this.#apply(decision);
        if (decision.type === 'step-started' && !decision.sleeps) started.add(decision.subject);
      }
      decisions = decide(this.row.definition, this.snapshot, this.#context.now(), () =>
        listStepJobs(this.#context, this.row).some(({ state }) => state === 'running'),
      );
    } while (decisions.length > 0);
    if (this.snapshot.state !== this.row.state) this.#changeState();
    this.#recordAwaited(started);
  }

  /** `started` names the wait steps that have just begun. One that found its signal already there waits for nobody. */
  #recordAwaited(started: Set<string>): void {
    const { id, name, schedule, definition } = this.row;
    if (started.size === 0 && this.row.awaiting === '[]') return;
    const { catalog } = this.#context;
    this.row = { ...this.row, awaiting: JSON.stringify(listAwaitedSignals(definition, this.snapshot)) };
    catalog.sql('UPDATE workflows SET awaiting = ? WHERE id = ?').run(this.row.awaiting, id);
    const begun = listLeafSteps(definition.steps).filter((step) => started.has(step.name));
    for (const signal of listAwaitedSignals({ steps: begun }, this.snapshot))
      catalog.emit(signalAwaited, { id, name, schedule, signal });
  }

  #apply(decision: Decision): void {
    if (decision.type === 'repeat') return this.#repeat();
    if (decision.type !== 'add-job') return this.append(decision);
    const { name, job, diskFacts } = decision.step;
    const { id, scheduledFor } = this.row;
    if (findQueue(this.#context, job.queue)) {
      const row = rowFromTemplate(job, diskFacts, this.#context.now(), stepGateOf(id, this.row.definition));
      const jobId = insertJob(this.#context, { ...row, workflowId: id, scheduledFor });
      const earlier = this.snapshot.earlierJobs.get(name);
      if (earlier !== undefined) moveDependents(this.#context, earlier, jobId);
      this.append({ type: 'step-started', subject: name, jobId });
    } else {
      this.append({ type: 'step-started', subject: name });
      const reason = `Its queue "${job.queue}" has been removed. Create the queue, then retry`;
      this.append({ type: 'step-failed', subject: name, reason });
    }
  }

  /** Starts the next run. It gets only the signals sent since the last run ended: an older one must not approve it. */
  #repeat(): void {
    const { catalog } = this.#context;
    const lastRunEndId = this.snapshot.timers.get(REPEAT)?.arming ?? 0;
    const signals = [...this.snapshot.signals]
      .filter(([id]) => id > lastRunEndId)
      .map(([, signal]) => signal);
    this.append({ type: 'succeeded' });
    this.row = { ...this.row, run: this.row.run + 1 };
    catalog.sql('UPDATE workflows SET run = ? WHERE id = ?').run(this.row.run, this.row.id);
    catalog
      .sql('DELETE FROM workflow_events WHERE workflow_id = ? AND run <= ?')
      .run(this.row.id, this.row.run - WORKFLOW_RUNS_KEPT);
    this.#events = [];
    this.snapshot = new WorkflowSnapshot([]);
    this.append({ type: 'started' });
    for (const { name, result } of signals) this.append({ type: 'signalled', subject: name, result });
  }

  #changeState(): void {
    const context = this.#context;
    const { state, finished } = this.snapshot;
    this.row = { ...this.row, state, finishedAt: finished ? context.now() : null };
    const { id, name, schedule, finishedAt } = this.row;
    context.catalog
      .sql('UPDATE workflows SET state = ?, finished_at = ?, dismissed = 0 WHERE id = ?')
      .run(state, finishedAt, id);
    if (state === 'failed' || state === 'timed-out') {
      const [reason, timedOut] = [describeEnd(this.snapshot), state === 'timed-out'];
      const step = [...this.snapshot.steps].find(([, each]) => each.state === 'failed')?.[0] ?? null;
      context.catalog.emit(workflowFailed, { id, name, schedule, timedOut, reason, step });
    }
    updateParentJob(context, this.row, this.snapshot);
    if (finished) cancelStepJobs(context, this.row, `Its workflow has ended: ${state}`);
    if (finished) freeWorkflowLocks(context, id);
  }
}
