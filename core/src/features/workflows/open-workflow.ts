import { WORKFLOW_RUNS_KEPT } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { rowFromTemplate } from '../../queue/job-row.ts';
import { insertJob } from '../../queue/store/enqueue.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { decide, type Move } from './decide.ts';
import { timerArmed, workflowFailed } from './events.ts';
import { Progress, REPEAT, type Event, type Happening } from './progress.ts';
import { cancelStepJobs, describeEnd, listStepJobs, mirrorInJob } from './step-jobs.ts';
import { appendEvent, readHistory, retireTimerRow, writeTimerRow, type WorkflowRow } from './store.ts';

/** A workflow whose history has been read, once, inside the caller's transaction. */
export class OpenWorkflow {
  row: WorkflowRow;
  progress: Progress;
  readonly #context: QueueContext;
  #events: Event[];

  constructor(context: QueueContext, row: WorkflowRow) {
    this.#context = context;
    this.row = row;
    this.#events = readHistory(context, row.id, row.run);
    this.progress = new Progress(this.#events);
  }

  get hasHistory(): boolean {
    return this.#events.length > 0;
  }

  /** Does some work all or nothing, in memory as in the catalog. */
  attempt(work: () => void): void {
    const [row, events, length] = [this.row, this.#events, this.#events.length];
    try {
      this.#context.catalog.transact(work);
    } catch (error) {
      [this.row, this.#events] = [row, events.slice(0, length)];
      this.progress = new Progress(this.#events);
      throw error;
    }
  }

  /** Appends to the history, and keeps the timer rows in step with it. */
  append(happening: Happening): void {
    const event = appendEvent(this.#context, this.row, happening);
    this.#events.push(event);
    this.progress.apply(event);
    if (event.type === 'timer-armed') {
      writeTimerRow(this.#context, this.row.id, {
        timer: event.subject,
        arming: event.id,
        dueAt: event.dueAt,
      });
      this.#context.catalog.emit(timerArmed, event);
    }
    const cancelled = event.type === 'timer-cancelled' && this.progress.timers.get(event.subject);
    if (cancelled) retireTimerRow(this.#context, this.row.id, { timer: event.subject, ...cancelled });
  }

  /** Makes the `first` moves, then all that the history calls for. */
  wake(first: Move[] = []): void {
    let moves = first;
    do {
      for (const move of moves) this.#make(move);
      moves = decide(this.row.definition, this.progress, this.#context.now(), () =>
        listStepJobs(this.#context, this.row).some(({ state }) => state === 'running'),
      );
    } while (moves.length > 0);
    if (this.progress.state !== this.row.state) this.#changeState();
  }

  #make(move: Move): void {
    if (move.type === 'repeat') return this.#repeat();
    if (move.type !== 'add-job') return this.append(move);
    const { name, job, diskFacts } = move.step;
    const { id, scheduledFor } = this.row;
    if (findQueue(this.#context, job.queue)) {
      const row = rowFromTemplate(job, diskFacts, this.#context.now());
      const jobId = insertJob(this.#context, { ...row, workflowId: id, scheduledFor });
      this.append({ type: 'step-started', subject: name, jobId });
    } else {
      this.append({ type: 'step-started', subject: name });
      this.append({
        type: 'step-failed',
        subject: name,
        reason: `Its queue "${job.queue}" has been removed. Create it, then retry`,
      });
    }
  }

  /** A signal sent between two runs is for the next. One left over from the last must not approve it unseen. */
  #repeat(): void {
    const { catalog } = this.#context;
    const endedBy = this.progress.timers.get(REPEAT)?.arming ?? 0;
    const signals = [...this.progress.signals].filter(([id]) => id > endedBy).map(([, signal]) => signal);
    this.append({ type: 'succeeded' });
    this.row = { ...this.row, run: this.row.run + 1 };
    catalog.sql('UPDATE workflows SET run = ? WHERE id = ?').run(this.row.run, this.row.id);
    catalog
      .sql('DELETE FROM workflow_events WHERE workflow_id = ? AND run <= ?')
      .run(this.row.id, this.row.run - WORKFLOW_RUNS_KEPT);
    this.#events = [];
    this.progress = new Progress([]);
    this.append({ type: 'started' });
    for (const { name, result } of signals) this.append({ type: 'signalled', subject: name, result });
  }

  #changeState(): void {
    const context = this.#context;
    const { state, finished } = this.progress;
    this.row = { ...this.row, state, finishedAt: finished ? context.now() : null };
    const { id, name, schedule, finishedAt } = this.row;
    context.catalog
      .sql('UPDATE workflows SET state = ?, finished_at = ? WHERE id = ?')
      .run(state, finishedAt, id);
    if (state === 'failed' || state === 'timed-out') {
      const reason = describeEnd(this.progress);
      context.catalog.emit(workflowFailed, { id, name, schedule, timedOut: state === 'timed-out', reason });
    }
    mirrorInJob(context, this.row, this.progress);
    if (finished) cancelStepJobs(context, this.row, `Its workflow has ended: ${state}`);
  }
}
