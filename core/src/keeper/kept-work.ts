import { rmSync, writeFileSync } from 'node:fs';
import { tryOr, type HookName } from '../contract/index.ts';
import { stampOf } from '../platform/file-stamp.ts';
import { statPath } from '../platform/user-files/user-files.ts';
import type { LiveRun } from '../queue/live-run.ts';
import type { StoredEnding } from '../queue/outcome.ts';
import { Judge } from '../tasks/expect/judge.ts';
import { awaitFlush, type DiskWait } from '../tasks/flush/await-flush.ts';
import type { Flusher, PendingFlush } from '../tasks/flush/flusher.ts';
import {
  endingAfterBefore,
  endingAfterFinally,
  endingBetween,
  needsCleanUp,
  outcomeOf,
} from '../tasks/hooks/hook-endings.ts';
import {
  STOPPED_BEFORE_START,
  type Exit,
  type HookLaunch,
  type HookOutcome,
  type Launch,
} from '../tasks/keeper-client/protocol.ts';
import type { RunRecord } from '../tasks/keeper-client/run-record.ts';
import { FrameFilter } from '../tasks/output/frame-filter.ts';
import { OutputWriter } from '../tasks/output/output-writer.ts';
import type { RunFiles, RunKey } from '../tasks/output/run-files.ts';
import { withNote } from '../tasks/output/with-note.ts';
import { StagedResult } from '../tasks/staging/staged-result.ts';
import { discardStaged } from '../tasks/staging/staging-notes.ts';
import { startStopwatch, type Clock } from '../timers/clock.ts';
import { finalUnlessListed, type StopCause } from './describe-exit.ts';
import { watchForGonePaths } from './gone-paths.ts';
import { KeptRun } from './kept-run.ts';
import type { OutputPipes } from './output-pipes.ts';
import type { Ticker } from './ticker.ts';

export interface KeptWorkParts {
  files: RunFiles;
  clock: Clock;
  ticker: Ticker;
  pipes: OutputPipes;
  flusher: Flusher;
  countForks: () => number | null;
  record: (fields: RunRecord) => void;
  /** Resolves once the fields are on the disk. */
  recordDurably: (fields: RunRecord) => Promise<void>;
  onChange: () => void;
  onOutput: () => void;
}

/** All that a keeper does for one run, in order: `before`, the command, its expectations, the flush, the rename of its result and `finally`. */
export class KeptWork {
  readonly #runId: RunKey;
  readonly #launch: Launch;
  readonly #parts: KeptWorkParts;
  /** Aborted when nobody wants the run any more, so that a flush that hangs does not keep it open. */
  readonly #unwanted = new AbortController();
  #command: KeptRun | null = null;
  #hook: { name: HookName; run: KeptRun } | null = null;
  #flushing: LiveRun['flushing'] = null;
  #stoppedBy: Extract<StopCause, 'request' | 'shutdown'> | null = null;
  #isPaused = false;

  constructor(runId: RunKey, launch: Launch, parts: KeptWorkParts) {
    this.#runId = runId;
    this.#launch = launch;
    this.#parts = parts;
  }

  get live(): LiveRun {
    return {
      ...(this.#command?.live ?? { activeMs: 0, isActive: false }),
      flushing: this.#flushing,
      keepsSlot: this.#launch.finally && true,
      hook: this.#hook?.name,
    };
  }

  /** Only a shutdown ends `finally`, which then runs again at the next recovery. */
  stop(cause: 'request' | 'shutdown'): void {
    if (this.#stoppedBy !== 'shutdown') this.#stoppedBy = cause;
    if (cause === 'request') this.#unwanted.abort();
    this.#command?.stop(cause);
    if (this.#hook?.name !== 'finally' || cause === 'shutdown') this.#hook?.run.stop(cause);
  }

  setPaused(paused: boolean): void {
    this.#isPaused = paused;
    this.#command?.setPaused(paused);
    if (this.#hook?.name !== 'finally') this.#hook?.run.setPaused(paused);
  }

  async perform(): Promise<Exit> {
    const { before, finally: cleanUp, hook, flush } = this.#launch;
    if (hook) return this.#exit(await this.#runHook({ ...this.#launch, hook }, hook.outcome));
    const listGone = cleanUp && flush ? watchForGonePaths(flush.needs) : null;
    const ran = await (before ? this.#runAfter(before) : this.#runStaged());
    const ending = finalUnlessListed(this.#launch, ran.ending);
    const exit = { ...ran, ending };
    if (!cleanUp || !needsCleanUp(ending) || this.#stoppedBy === 'shutdown') return exit;

    // A power cut during `finally` must not undo a success.
    await this.#parts.recordDurably({ ended: exit });
    const goneNeeds = ending.type === 'done' ? [] : await listGone?.();
    const cleaned = await this.#runHook(cleanUp, outcomeOf(ending));
    if (cleaned.type === 'lost' || cleaned.type === 'unstarted') return exit;
    return { ...exit, ...this.#exit(endingAfterFinally(ending, cleaned, goneNeeds)) };
  }

  #exit(ending: StoredEnding): Exit {
    return { ending, endedAt: this.#parts.clock.now() };
  }

  async #runAfter(before: HookLaunch): Promise<Exit> {
    const prepared = await this.#runHook(before);
    if (prepared.type !== 'done') return this.#exit(endingAfterBefore(prepared));
    const exit = this.#stoppedBy ? this.#exit(STOPPED_BEFORE_START) : await this.#runStaged();
    return { ...exit, ending: endingBetween(exit.ending) };
  }

  #start(launch: Launch, writer: OutputWriter, judge?: Judge): KeptRun {
    const { clock, ticker, pipes, record, countForks, onChange, onOutput } = this.#parts;
    const isInner = launch.marker !== this.#launch.marker;
    if (isInner) record({ hook: { marker: launch.marker } });
    const run = new KeptRun(launch, {
      clock,
      ticker,
      pipe: pipes.open(),
      onStart: (leader) => {
        const started = { leader, forks: countForks() };
        record(isInner ? { hook: { marker: launch.marker, ...started } } : started);
      },
      onChange,
      onOutput: (chunk) => {
        judge?.see(chunk);
        writer.write(chunk);
        onOutput();
      },
    });
    if (this.#isPaused && launch.hook?.name !== 'finally') run.setPaused(true);
    return run;
  }

  #createWriter({ secrets, hook }: Launch): OutputWriter {
    const { files, clock } = this.#parts;
    return new OutputWriter(
      files,
      hook?.outputOf ?? this.#runId,
      secrets,
      new FrameFilter(startStopwatch(clock)),
    );
  }

  async #runHook(launch: HookLaunch, outcome?: HookOutcome): Promise<StoredEnding> {
    const { files, record, onChange } = this.#parts;
    const { name } = launch.hook;
    const tailFile = files.lastLines(this.#runId);
    // On a full disk a hook without its tail is better than none.
    if (outcome)
      tryOr(() => writeFileSync(tailFile, outcome.tail && `${outcome.tail}\n`, { mode: 0o600 }), undefined);
    const told = outcome && {
      LULL_RESULT: outcome.result,
      LULL_EXIT_CODE: String(outcome.exitCode ?? ''),
      LULL_TAIL: tailFile,
    };
    const writer = this.#createWriter(launch).append(name);
    const run = this.#start({ ...launch, env: { ...launch.env, ...told } }, writer);
    this.#hook = { name, run };
    if (this.#stoppedBy) this.stop(this.#stoppedBy);
    onChange();
    const ending = writer.finish(await run.ending);
    this.#hook = null;
    // What it left in the background, such as a tunnel, is not the recovery's to end.
    record({ hook: null });
    if (outcome) tryOr(() => rmSync(tailFile, { force: true }), undefined);
    return ending;
  }

  /** `before` may mount the result's drive and `finally` unmount it, so the temporary folder exists only between them. */
  async #runStaged(): Promise<Exit> {
    const { staging } = this.#launch;
    if (!staging) return this.#runCommand();
    const { clock, files, recordDurably } = this.#parts;
    const notePath = files.stagingNote(this.#runId);
    const staged = new StagedResult(staging, {
      clock,
      notePath,
      recordPlacing: (placing) => recordDurably({ placing }),
    });
    const refusal = (await staged.begin()) ?? (this.#stoppedBy && STOPPED_BEFORE_START);
    const exit = refusal ? this.#exit(refusal) : await this.#runCommand(staged);
    const ending = await staged.place(exit.ending, this.#diskWait());
    await discardStaged(notePath);
    this.#flushing = null;
    return { ...exit, ...this.#exit(ending) };
  }

  async #runCommand(staged?: StagedResult): Promise<Exit> {
    const launch = this.#launch;
    const judge = launch.expect && new Judge(launch.expect, launch.secrets, this.#parts.clock);
    if (judge) {
      await judge.begin(this.#unwanted.signal);
      if (this.#stoppedBy) return this.#exit(STOPPED_BEFORE_START);
    }
    const writer = this.#createWriter(launch);
    if (launch.before) writer.append('run');
    const flush = launch.flush && this.#parts.flusher.prepare(launch.flush);
    this.#command = this.#start(launch, writer, judge);
    this.#parts.onChange();

    const exited = writer.finish(withNote(await this.#command.ending, launch.note));
    const written = staged ? await staged.check(exited) : exited;
    const ending = judge ? await this.#judge(judge, written) : written;
    if (ending.type === 'done') await staged?.seal();
    const readStamp = async (): Promise<string | undefined> =>
      launch.stampFile && statPath(launch.stampFile).then(stampOf, () => undefined);
    const stamp = await readStamp();
    let exit = this.#exit({ ...ending, stamp });
    if (flush && ending.type === 'done') exit = await this.#flushWrites(exit, flush);
    // A share that stalled has answered the flush. With no stamp, a file that was edited in place would be done again.
    if (!stamp && exit.ending.type === 'done')
      exit = { ...exit, ending: { ...exit.ending, stamp: await readStamp() } };
    return exit;
  }

  async #judge(judge: Judge, exited: StoredEnding): Promise<StoredEnding> {
    const { checks = [] } = this.#launch;
    const runCheck = (_line: string, index: number): Promise<StoredEnding> =>
      this.#runHook(checks[index] as HookLaunch);
    const ending = await judge.judge(exited, runCheck, this.#unwanted.signal);
    // The command has run, so after a shutdown the job's on-crash rule decides whether it runs again.
    const isCutShort =
      exited.type === 'done' && ending.type === 'interrupted' && this.#stoppedBy === 'shutdown';
    return isCutShort
      ? { ...ending, type: 'lost', reason: 'A shutdown or logout came before it was checked' }
      : ending;
  }

  /** A record with an exit can reach the disk at any moment, so a success gets its exit only after the flush. */
  async #flushWrites(unflushed: Exit, flush: PendingFlush): Promise<Exit> {
    this.#parts.record({ unflushed });
    const ending = await awaitFlush(unflushed.ending, flush, this.#diskWait());
    this.#flushing = null;
    return { ...this.#exit(ending), flushed: true };
  }

  #diskWait(): DiskWait {
    const { clock, onChange } = this.#parts;
    const onWait = (at: string | null): void => {
      this.#flushing = { at };
      onChange();
    };
    return { clock, signal: this.#unwanted.signal, onWait };
  }
}
