import { describeError, LullError, parseInput, progress, type Progress } from '../contract/index.ts';
import { saveCarry, type Claim } from './claims.ts';
import { decode, encodeCarry } from './codec.ts';
import type { QueueContext } from './context.ts';
import type { AbortReason, JobRun, Registration, Work } from './handlers.ts';
import type { Ending, StoredEnding } from './outcome.ts';
import { joinResults } from './workflow-link.ts';

const ENDINGS = new Set(['done', 'retry', 'abandon', 'snooze', 'interrupted', 'lost', 'unstarted']);

/** A claimed job while its handler works on it. */
export class ActiveRun {
  readonly claim: Claim;
  readonly registration: Registration;
  progress: Progress | null = null;
  /** A drain has asked for it, so it does not yield. */
  forced = false;
  paused = false;
  readonly #context: QueueContext;
  readonly #onProgress: () => void;
  // Made on first use: most handlers never look at their signal, and it costs as much as a claim.
  #controller: AbortController | undefined;

  constructor(context: QueueContext, claim: Claim, registration: Registration, onProgress: () => void) {
    this.#context = context;
    this.claim = claim;
    this.registration = registration;
    this.#onProgress = onProgress;
  }

  get aborted(): boolean {
    return this.#controller?.signal.aborted ?? false;
  }

  abort(reason: AbortReason): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }

  /** Never rejects. */
  async perform(work: Work<unknown, unknown>): Promise<StoredEnding | 'left'> {
    const { task } = this.registration;
    const decoded = decode(task, this.claim);
    if ('unreadable' in decoded) return { type: 'abandon', reason: decoded.unreadable };
    try {
      const ending = await work(this.#view(decoded));
      return ending === 'left' && this.registration.kept ? ending : this.#store(ending);
    } catch (error) {
      if (this.aborted) return { type: 'interrupted' };
      return { type: task.onThrow === 'fail' ? 'abandon' : 'retry', reason: describeError(error) };
    }
  }

  /** A value that the catalog refused would fail the commit that other jobs share, so it is checked here. */
  #store(returned: unknown): StoredEnding {
    const ending = returned as Ending<unknown> | null | undefined;
    if (!ending || !ENDINGS.has(ending.type)) return { type: 'done' };
    const wait =
      ending.type === 'snooze' ? ending.until : ending.type === 'retry' ? (ending.afterMs ?? 0) : 0;
    if (!Number.isFinite(wait)) {
      return { type: 'abandon', reason: `The handler asked to ${ending.type}, but its time is not a number` };
    }
    const { carry, reason, ...rest } = ending;
    const output = ending.type === 'done' && this.claim.workflowId !== null ? ending.output : undefined;
    return {
      ...rest,
      ...(output !== undefined && { result: JSON.stringify(output) }),
      ...(reason !== undefined && { reason: describeError(reason) }),
      ...(carry !== undefined && { carry: encodeCarry(this.registration.task, carry) }),
    } as StoredEnding;
  }

  #view({ payload, carry }: { payload: unknown; carry: unknown }): JobRun<unknown, unknown> {
    const { jobId, runId, queue, attempt, runAt, schedule, scheduledFor, workflowId } = this.claim;
    const results = (): Map<string, string> =>
      workflowId === null ? new Map() : this.#context.workflows.results(workflowId);
    const controller = (): AbortController => (this.#controller ??= new AbortController());
    return {
      jobId,
      runId,
      attempt,
      queue,
      readyAt: runAt,
      schedule,
      scheduledFor,
      payload,
      carry,
      workflowId,
      get steps() {
        return JSON.parse(joinResults(results())) as Record<string, unknown>;
      },
      get signal() {
        return controller().signal;
      },
      saveCarry: (value) => {
        if (saveCarry(this.#context, this.claim, encodeCarry(this.registration.task, value))) return;
        this.abort('lost');
        throw new LullError('conflict', `Run ${runId} no longer owns job ${jobId}.`, 'Stop working on it.');
      },
      progress: (value) => {
        this.progress = parseInput(progress, value);
        this.#onProgress();
      },
    };
  }
}
