import { mkdirSync, rmSync } from 'node:fs';
import {
  argumentsOf,
  hasBracket,
  tryOr,
  type CommandPayload,
  type HookName,
  type RequestPayload,
} from '../../contract/index.ts';
import type { CleanUp, JobRun } from '../../queue/handlers.ts';
import type { RunLink } from '../../queue/live-run.ts';
import type { Ending, StoredEnding } from '../../queue/outcome.ts';
import { whenAborted } from '../../timers/when-aborted.ts';
import type { TaskContext } from '../command/task-context.ts';
import { fileVariablesOf, jobVariables } from '../command/run-variables.ts';
import type { RunCheck } from '../expect/judge.ts';
import { appendRecord, flushRecord, readRecord } from '../keeper-client/run-record.ts';
import { finishStaging } from '../staging/finish-staging.ts';
import { readNote } from '../staging/staging-notes.ts';
import {
  endingAfterBefore,
  endingAfterFinally,
  endingBetween,
  needsCleanUp,
  outcomeOf,
} from './hook-endings.ts';
import type { HookCall, HookLines } from './hook-lines.ts';

type HookedRun = Omit<JobRun<CommandPayload | RequestPayload>, 'carry' | 'saveCarry'>;
type Result<Carry> = Promise<Ending<Carry> | 'left'>;

/** The hooks of a run that no keeper brackets: those of a request, and the `finally` of a command that lost its keeper. */
export class RunHooks {
  readonly #context: TaskContext;
  readonly #lines: HookLines;
  /** For each run, the keys of its hooks. */
  readonly #keys = new Map<number, Set<string>>();

  constructor(context: TaskContext, lines: HookLines) {
    this.#context = context;
    this.#lines = lines;
  }

  /** For a recovery. */
  cleanUp<Payload extends HookedRun['payload'], Carry>(): CleanUp<Payload, Carry> {
    return {
      resumeFrom: ({ runId, payload }, found) => {
        const placing = this.#findPlacing(runId, payload);
        if (!placing && (!hasBracket(payload) || !needsCleanUp(found))) return null;
        const job = JSON.parse(payload) as HookedRun['payload'];
        // The inspection of a command has ended its `before` too.
        if ('command' in job) return job.finally === undefined ? null : found;
        // Only the record knows that a request had its answer before the crash.
        return readRecord(this.#context.files.record(runId)).ended?.ending ?? placing ?? found;
      },
      run: async (run, link, ending) => {
        const checks = argumentsOf(run.payload.expect, 'check').map((_line, index) => `check${index}`);
        if (!('command' in run.payload))
          for (const part of ['before', ...checks]) await this.#lines.end(this.#keyOf(run, part));
        return this.finish(run, link, ending);
      },
      forget: (runId) => this.forget(runId),
    };
  }

  /** Runs a request between its hooks. */
  async bracket(run: HookedRun, link: RunLink, send: (runCheck: RunCheck) => Promise<Ending>): Result<never> {
    const request = (): Promise<Ending> =>
      send(async (line, index) => {
        const check = await this.runLine(run, link, 'check', line, `check${index}`);
        return check === 'left' ? { type: 'interrupted' } : check;
      });
    const { before } = run.payload;
    if (before === undefined) return this.finish(run, link, await request());
    const prepared = await this.runLine(run, link, 'before', before);
    if (prepared === 'left') return prepared;
    if (prepared.type !== 'done') return this.finish(run, link, endingAfterBefore(prepared) as Ending);
    const ending = await request().catch(async (error: unknown) => {
      const left = await this.finish(run, link, { type: 'interrupted' });
      if (left !== 'left') throw error;
      return left;
    });
    return ending === 'left' ? ending : this.finish(run, link, endingBetween(ending));
  }

  /** Runs a line as a part of the run, which a cancel ends. `part` tells several lines of one name apart. */
  runLine(
    run: HookedRun,
    link: RunLink,
    name: HookName,
    line: string,
    part: string = name,
  ): Promise<StoredEnding | 'left'> {
    link.reportLive({ activeMs: 0, isActive: false, flushing: null, hook: name });
    return this.#lines
      .ensure(this.#toCall(run, name, line, part), run.signal)
      .finally(() => link.reportLive({ activeMs: 0, isActive: false, flushing: null }));
  }

  /** Puts the run's result in place, and then runs `finally`. It leaves out what the run's keeper has done. */
  async finish<Carry>(run: HookedRun, link: RunLink, ending: Ending<Carry>): Result<Carry> {
    if (run.payload.out === undefined) return this.#runFinally(run, link, ending);
    // So that the record of a request is removed with the run.
    this.#keys.set(run.runId, this.#keys.get(run.runId) ?? new Set());
    const placed = await finishStaging(this.#context, run, link, ending);
    return placed === 'left' ? placed : this.#runFinally(run, link, placed);
  }

  /** The success of a request that a crash met as its result was renamed. A worker's engine has given such a job up. */
  #findPlacing(runId: number, payload: string): StoredEnding | undefined {
    if (this.#context.endsWithOwner || !payload.includes('"out":')) return undefined;
    const { takenBy, placing } = readRecord(this.#context.files.record(runId));
    return takenBy ? undefined : placing?.ending;
  }

  /** Nothing ends it but its timeout. */
  async #runFinally<Carry>(run: HookedRun, link: RunLink, ending: Ending<Carry>): Result<Carry> {
    const line = run.payload.finally;
    if (line === undefined || !needsCleanUp(ending)) return ending;
    link.reportLive({ activeMs: ending.activeMs ?? 0, isActive: false, flushing: null, hook: 'finally' });
    await this.#recordEnding(run.runId, ending);

    const leave = new AbortController();
    const [stopped, leaving] = [whenAborted(run.signal), whenAborted(this.#context.leaving)];
    void stopped.promise.then(() => run.signal.reason === 'left' && leave.abort('left'));
    void leaving.promise.then(() => leave.abort('left'));
    const call = { ...this.#toCall(run, 'finally', line), outcome: outcomeOf(ending) };
    const hook = await this.#lines
      .ensure(call, leave.signal)
      .finally(() => (stopped.release(), leaving.release()));
    return hook === 'left' ? hook : endingAfterFinally(ending, hook);
  }

  forget(runId: number): void {
    const keys = this.#keys.get(runId);
    if (!keys) return;
    this.#keys.delete(runId);
    for (const key of keys) this.#lines.forget(key);
    // A command's record is its task's to remove.
    const record = this.#context.files.record(runId);
    tryOr(() => readRecord(record).takenBy === undefined && rmSync(record, { force: true }), undefined);
  }

  /** Otherwise a crash during `finally` would lose a run that had ended. A full disk must not hold the hook up. */
  async #recordEnding(runId: number, ending: Ending<unknown>): Promise<void> {
    const { files, clock } = this.#context;
    try {
      mkdirSync(files.live, { recursive: true });
      const stored = { ...ending, carry: undefined } as StoredEnding;
      appendRecord(files.record(runId), { ended: { ending: stored, endedAt: clock.now() } });
      await flushRecord(files.record(runId));
    } catch {
      // The run then counts as lost after a crash, as it would without the hook.
    }
  }

  #keyOf({ runId }: HookedRun, part: string): string {
    const key = `${runId}-${part}`;
    this.#keys.set(runId, (this.#keys.get(runId) ?? new Set<string>()).add(key));
    return key;
  }

  #toCall(run: HookedRun, name: HookName, line: string, part: string = name): HookCall {
    const { home, files } = this.#context;
    const staged = name === 'check' && readNote(files.stagingNote(run.runId))?.staging.file;
    const own = {
      ...jobVariables(home, run),
      ...(staged && { LULL_OUT: staged }),
      ...('command' in run.payload && fileVariablesOf(files, run)),
    };
    return { key: this.#keyOf(run, part), name, line, job: run.payload, own, outputOf: run.runId };
  }
}
