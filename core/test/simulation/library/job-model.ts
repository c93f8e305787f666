import { DAY, type JobState, type RunOutcome } from '../../../src/contract/index.ts';
import type { JobRun } from '../../../src/queue/handlers.ts';
import type { JobOptions } from '../../../src/queue/job-row.ts';
import type { Outcome as AnyOutcome } from '../../../src/queue/outcome.ts';
import type { Enqueued } from '../../../src/queue/store/merge.ts';
import type { SimulatedMachine } from '../common/machine.ts';
import type { Observer, SeenJob, SeenRun } from '../common/observer.ts';
import { iso, type Trace } from '../common/trace.ts';
import { TASKS, type SimulatedTask } from './tasks.ts';

/** The outcomes that are also endings, which a recovery can take as they are. */
export type Outcome = Exclude<AnyOutcome, { type: 'warn' | 'skip' }>;

const KEPT_FOR_MS = 30 * DAY;

/** What a handler really did, regardless of what the catalog says. */
export interface HandlerRun {
  outcome: Outcome | null;
  endedAt: number;
  /** The process that does the work has not died. */
  survives: () => boolean;
}

export interface ModelJob {
  id: number;
  /** Undefined for a job that represents a workflow. Its state follows the workflow's. */
  task: SimulatedTask | undefined;
  state: JobState;
  key?: string | undefined;
  pieces: number[];
  carry: number | undefined;
  attempts: number;
  losses: number;
  notBefore: number;
  /** `allowed` means that its workflow has ended, perhaps in the same commit as the job, so it may be cancelled. */
  cancel: 'asked' | 'allowed' | null;
  runId: number | null;
  handlerRun: HandlerRun | null;
  seen: SeenJob | null;
}

export const isWorking = ({ handlerRun }: ModelJob): boolean =>
  handlerRun?.outcome === null && handlerRun.survives();
const isFinal = (state: JobState): boolean => state !== 'pending' && state !== 'running';

/** What each job's state must be, worked out from what was accepted and what the handlers did. */
export class JobModel {
  readonly all = new Map<number, ModelJob>();
  /** Called for each job that the engine added by itself. */
  onAdded: (job: ModelJob, row: SeenJob) => void = () => {};
  onClaimed: (job: ModelJob) => void = () => {};
  readonly #unfinished = new Set<ModelJob>();
  readonly #machine: SimulatedMachine;
  readonly #observer: Observer;
  readonly #trace: Trace;
  #lastId = 0;

  constructor(machine: SimulatedMachine, observer: Observer, trace: Trace) {
    [this.#machine, this.#observer, this.#trace] = [machine, observer, trace];
  }

  get unfinished(): ModelJob[] {
    return [...this.#unfinished];
  }

  accepted(
    task: SimulatedTask,
    pieces: number[],
    notBefore: number,
    { id, merged }: Enqueued,
    { key, merge }: JobOptions,
  ): void {
    const job = this.all.get(id);
    if (merge === 'skip') {
      const holders = this.unfinished.filter(
        (other) => key !== undefined && other.key === key && other.task === task && !isFinal(other.state),
      );
      if (merged === 'skipped' && job && holders.includes(job)) return this.#trace.count('merges');
      if (holders[0])
        return this.#failAsDoubleRun(`Job ${id} was added beside job ${holders[0].id}, which has its key.`);
    }
    if (merged === null && !job) return void Object.assign(this.#add(id, task), { pieces, notBefore, key });
    if (merged === null || merged === 'skipped' || job?.state !== 'pending' || job.task !== task)
      return this.#failAsLost(`Work ${pieces.join()} was given to job ${id}, which is not waiting for it.`);
    this.#trace.count('merges');
    if (merged === 'kept') return;
    job.pieces = merged === 'combined' ? [...job.pieces, ...pieces] : pieces;
    [job.carry, job.notBefore] = [
      undefined,
      merge === 'debounce' ? notBefore : Math.min(job.notBefore, notBefore),
    ];
    const [row] =
      merge === 'debounce'
        ? this.#observer.jobs(Number.MAX_SAFE_INTEGER, [id]).filter((each) => each.id === id)
        : [];
    if (row && row.runAt < notBefore)
      this.#trace.fail(
        'no job starts early',
        `Job ${id} was debounced until ${iso(notBefore)}, and is due at ${iso(row.runAt)}.`,
      );
    if (merged === 'replaced') [job.attempts, job.losses] = [0, 0];
  }

  cancelled(job: ModelJob): void {
    if (job.state === 'pending') job.state = 'cancelled';
    else job.cancel = 'asked';
  }

  retried(job: ModelJob): void {
    if (isFinal(job.state)) job.attempts = 0;
    Object.assign(job, { state: 'pending', losses: 0, notBefore: 0, cancel: null });
    this.#unfinished.add(job);
  }

  /** Keeps checking a finished job that the engine may reopen, unless it has been pruned. */
  watch(job: ModelJob): void {
    if (this.#observer.jobs(Number.MAX_SAFE_INTEGER, [job.id]).some(({ id }) => id === job.id))
      this.#unfinished.add(job);
  }

  carried(id: number, carry: number): void {
    const job = this.all.get(id);
    if (job) job.carry = carry;
  }

  /** After the clock is set back, the engine may start a job early if its wait was set by the wrong clock. */
  clockSetBack(): void {
    for (const job of this.#unfinished)
      if (job.handlerRun || job.attempts + job.losses > 0) job.notBefore = 0;
  }

  began({ jobId, runId, payload, carry }: JobRun<number[], number>, handlerRun: HandlerRun): void {
    const job = this.all.get(jobId);
    if (job?.runId !== runId || isWorking(job))
      return this.#failAsDoubleRun(
        `A handler began run ${runId} of job ${jobId}, which that run did not own or which had a handler already.`,
      );
    if (payload.join() !== job.pieces.join() || carry !== job.carry)
      this.#failAsLost(
        `Job ${jobId} has [${payload.join()}] and carry ${carry}, not [${job.pieces.join()}] and ${job.carry}.`,
      );
    job.handlerRun = handlerRun;
  }

  /** Call after each commit that changed a job or a run. */
  observe(): void {
    const watched = this.unfinished;
    const rows = this.#observer.jobs(
      this.#lastId,
      watched.map(({ id }) => id),
    );
    for (const row of rows) {
      if (!this.all.has(row.id)) {
        const job = this.#add(
          row.id,
          TASKS.find(({ kind }) => kind === row.kind),
        );
        job.seen = row;
        this.onAdded(job, row);
      }
      this.#lastId = Math.max(this.#lastId, row.id);
    }
    const runs = this.#observer.runs(watched.flatMap(({ runId }) => runId ?? []));
    for (const run of runs) if (run.outcome !== null) this.#closed(run, run.outcome);
    for (const run of runs) if (run.outcome === null) this.#opened(run);
    for (const row of rows) this.#compare(row);
    for (const { id } of watched)
      if (!rows.some((row) => row.id === id)) this.#failAsLost(`Job ${id} has vanished.`);
  }

  /** A finished job keeps its state until it is old enough to be pruned. */
  audit(): void {
    const stored = new Map(this.#observer.jobs(0, []).map(({ id, state }) => [id, state]));
    for (const { id, state, seen } of this.all.values()) {
      const prunable = (seen?.finishedAt ?? Infinity) + KEPT_FOR_MS < this.#machine.furthest;
      if (stored.has(id) ? stored.get(id) !== state : !prunable)
        this.#failAsLost(`Job ${id} was ${state}, and is now ${stored.get(id) ?? 'gone'}.`);
    }
  }

  #add(id: number, task: SimulatedTask | undefined): ModelJob {
    // prettier-ignore
    const job: ModelJob = { id, task, state: 'pending', pieces: [], carry: undefined, attempts: 0, losses: 0, notBefore: 0, cancel: null, runId: null, handlerRun: null, seen: null };
    this.all.set(id, job);
    this.#unfinished.add(job);
    this.#trace.count('jobs');
    return job;
  }

  #opened({ id, jobId }: SeenRun): void {
    const job = this.all.get(jobId);
    if (job?.runId === id) return;
    if (!job || job.runId !== null || isWorking(job))
      return this.#failAsDoubleRun(`Run ${id} of job ${jobId} opened while another was open.`);
    if (job.task && job.state !== 'pending')
      return this.#failAsLost(`Job ${jobId} ran though it was ${job.state}.`);
    if (this.#machine.clock.now() < job.notBefore)
      this.#trace.fail('no job starts early', `Job ${jobId} was to wait until ${iso(job.notBefore)}.`);
    this.#trace.count('runs');
    this.onClaimed(job);
    Object.assign(job, {
      state: 'running',
      runId: id,
      handlerRun: null,
      notBefore: 0,
      attempts: job.attempts + 1,
    });
  }

  #closed({ id, jobId }: SeenRun, stored: RunOutcome): void {
    const job = this.all.get(jobId);
    if (!job) return;
    this.#trace.note(`run ${id} of job ${jobId} is stored as ${stored}`);
    if (stored === 'lost') this.#trace.count('runs lost');
    job.runId = null;
    if (!job.task) return;
    if (isWorking(job))
      return this.#failAsDoubleRun(`Job ${jobId} was freed while run ${id} still worked on it.`);

    const returned = job.handlerRun?.outcome;
    // A handler's result is lost with its process, unless it was stored first.
    const lost = (stored === 'lost' || stored === 'cancelled') && !job.handlerRun?.survives();
    const type = lost
      ? 'lost'
      : (returned?.type ?? (stored === 'unstarted' && !job.handlerRun ? stored : 'lost'));
    const cancelled = job.cancel === 'asked' || (job.cancel === 'allowed' && stored === 'cancelled');
    if (type === 'done') job.state = 'succeeded';
    else if (cancelled) job.state = 'cancelled';
    else if (type === 'abandon') job.state = 'failed';
    else if (type === 'retry') job.state = job.attempts < (job.task.attempts ?? 0) ? 'pending' : 'failed';
    else if (type === 'lost')
      job.state = ++job.losses < 3 && job.task.onCrash !== 'fail' ? 'pending' : 'failed';
    else [job.state, job.attempts] = ['pending', job.attempts - 1];
    const endedAt = job.handlerRun?.endedAt ?? Infinity;
    // The engine may end a wait early if it began before the clock was set back.
    if (lost || endedAt > this.#machine.clock.now()) return;
    if (returned?.type === 'snooze') job.notBefore = returned.until;
    if (returned?.type === 'retry') job.notBefore = endedAt + (returned.afterMs ?? 1);
  }

  #compare(row: SeenJob): void {
    const job = this.all.get(row.id);
    if (!job) return;
    const cancelledByWorkflow =
      job.cancel === 'allowed' && job.state === 'pending' && row.state === 'cancelled';
    if (!job.task || cancelledByWorkflow) job.state = row.state;
    if (row.state !== job.state)
      this.#failAsLost(`Job ${row.id} is stored as ${row.state}, and should be ${job.state}.`);
    if ((row.state === 'running') !== (job.runId !== null))
      this.#failAsDoubleRun(`Job ${row.id} is ${row.state}, and its open run is ${job.runId}.`);
    const wentBack = job.seen?.state === 'running' && row.state === 'pending';
    const asksToWait = ['retry', 'snooze'].includes(job.handlerRun?.outcome?.type ?? '');
    if (job.task && wentBack && !asksToWait && row.runAt > this.#machine.clock.now())
      this.#trace.fail('all work ends', `Job ${row.id} was requeued, and waits until ${iso(row.runAt)}.`);
    job.seen = row;
    if (isFinal(job.state)) this.#unfinished.delete(job);
    else this.#unfinished.add(job);
  }

  #failAsLost(detail: string): void {
    this.#trace.fail('no job is lost', detail);
  }

  #failAsDoubleRun(detail: string): void {
    this.#trace.fail('no job runs twice at once', detail);
  }
}
