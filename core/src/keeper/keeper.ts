import type { Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf, messageOf } from '../contract/index.ts';
import { platform } from '../platform/current.ts';
import { stampOf } from '../platform/file-stamp.ts';
import { Channel } from '../platform/ipc/channel.ts';
import { statPath } from '../platform/user-files/user-files.ts';
import type { LiveRun } from '../queue/live-run.ts';
import { awaitFlush } from '../tasks/flush/await-flush.ts';
import { Flusher, type PendingFlush } from '../tasks/flush/flusher.ts';
import type { Exit, FromKeeper, Launch, ToKeeper } from '../tasks/keeper-client/protocol.ts';
import {
  appendRecord,
  flushRecord,
  takeRecord,
  type KeeperId,
  type RunRecord,
} from '../tasks/keeper-client/run-record.ts';
import { FrameFilter } from '../tasks/output/frame-filter.ts';
import { OutputWriter } from '../tasks/output/output-writer.ts';
import type { RunFiles } from '../tasks/output/run-files.ts';
import { withNote } from '../tasks/output/with-note.ts';
import { delay, startStopwatch, type Clock } from '../timers/clock.ts';
import { KeptRun } from './kept-run.ts';
import { OutputPipes } from './output-pipes.ts';
import { Ticker } from './ticker.ts';

const OUTPUT_NOTIFY_MS = 50;
const RECORD_RETRY_MS = 1000;
const FORKS_CACHE_MS = 100;

interface Kept {
  run: KeptRun;
  flushing: LiveRun['flushing'];
  /** Aborted when nobody wants the run any more, so that a flush that hangs does not keep it open. */
  unwanted: AbortController;
  endsWithOwner: boolean;
  exit: Exit | null;
}

/** Starts commands, stores their output and records how they ended, whether or not an engine is connected. */
export class Keeper {
  readonly #id: KeeperId;
  readonly #files: RunFiles;
  readonly #clock: Clock;
  readonly #pipes: OutputPipes;
  readonly #flusher: Flusher;
  readonly #ticker: Ticker;
  readonly #onDone: () => void;
  readonly #engines = new Set<Channel<ToKeeper, FromKeeper>>();
  readonly #runs = new Map<number, Kept>();
  #forks: { ageMs: () => number; count: number | null } | null = null;
  #notifyPending = false;
  #shuttingDown = false;

  constructor(id: KeeperId, files: RunFiles, clock: Clock, onDone: () => void) {
    this.#id = id;
    this.#files = files;
    this.#clock = clock;
    this.#pipes = new OutputPipes(join(files.live, id.name));
    this.#flusher = new Flusher(clock);
    this.#ticker = new Ticker(clock);
    this.#onDone = onDone;
  }

  accept(socket: Socket): void {
    const engine = new Channel<ToKeeper, FromKeeper>(socket, (message) => this.#receive(message));
    this.#engines.add(engine);
    void engine.closed.then(() => {
      this.#engines.delete(engine);
      if (this.#engines.size === 0) this.#onEnginesGone();
      this.exitIfIdle();
    });
  }

  shutDown(): void {
    this.#shuttingDown = true;
    for (const { run } of this.#runs.values()) run.stop('shutdown');
    this.exitIfIdle();
  }

  exitIfIdle(): void {
    if (this.#runs.size > 0 || (this.#engines.size > 0 && !this.#shuttingDown)) return;
    for (const engine of this.#engines) engine.close();
    this.#pipes.remove();
    this.#onDone();
  }

  /** With no engine connected, a paused command would never be continued. */
  #onEnginesGone(): void {
    for (const kept of this.#runs.values()) {
      if (kept.endsWithOwner) this.#end(kept);
      else kept.run.setPaused(false);
    }
  }

  #end({ run, unwanted }: Kept): void {
    run.stop('request');
    unwanted.abort();
  }

  #reportLive(runId: number, { run, flushing }: Kept): void {
    this.#broadcast({ type: 'live', runId, live: { ...run.live, flushing } });
  }

  #broadcast(message: FromKeeper): void {
    for (const engine of this.#engines)
      if (message.type !== 'output' || !engine.congested) engine.send(message);
  }

  #receive(message: ToKeeper): void {
    const { runId } = message;
    const kept = this.#runs.get(runId);
    if (message.type === 'start') this.#start(runId, message.launch);
    else if (!kept) this.#broadcast({ type: 'unknown', runId });
    else if (kept.exit) this.#broadcast({ type: 'exit', runId, exit: kept.exit });
    else if (message.type === 'end') this.#end(kept);
    else {
      if (message.type !== 'watch') kept.run.setPaused(message.type === 'pause');
      this.#reportLive(runId, kept);
    }
  }

  #start(runId: number, launch: Launch): void {
    const refusal = this.#claim(runId, launch);
    if (refusal) this.#broadcast({ type: 'refused', runId, reason: refusal });
    else void this.#run(runId, launch);
  }

  /** Records the start first, or a crash could start the command twice. Returns why it must not start, or null. */
  #claim(runId: number, { marker, killAfterMs }: Launch): string | null {
    if (this.#shuttingDown) return 'The machine is shutting down';
    try {
      const { takenBy } = takeRecord(this.#files.record(runId), { takenBy: this.#id, marker, killAfterMs });
      return takenBy !== 'fenced' && takenBy?.name === this.#id.name
        ? null
        : 'A recovery released the job before it started';
    } catch (error) {
      return codeOf(error) === 'ENOSPC'
        ? 'The disk is full'
        : `Its start could not be recorded: ${messageOf(error)}`;
    }
  }

  async #run(runId: number, launch: Launch): Promise<void> {
    const frames = new FrameFilter(startStopwatch(this.#clock));
    const writer = new OutputWriter(this.#files, runId, launch.secrets, frames);
    const flush = launch.flush && this.#flusher.prepare(launch.flush);
    const run = new KeptRun(launch, {
      clock: this.#clock,
      ticker: this.#ticker,
      pipe: this.#pipes.open(),
      onStart: (leader) => this.#record(runId, { leader, forks: this.#countForks() }),
      onChange: () => this.#reportLive(runId, kept),
      onOutput: (chunk) => {
        writer.write(chunk);
        this.#notifyOutput();
      },
    });
    const endsWithOwner = launch.endsWithOwner ?? false;
    const kept: Kept = { run, flushing: null, unwanted: new AbortController(), endsWithOwner, exit: null };
    this.#runs.set(runId, kept);
    this.#reportLive(runId, kept);

    const ending = writer.finish(withNote(await run.ending, launch.note));
    const readStamp = async (): Promise<string | undefined> =>
      launch.stampFile && statPath(launch.stampFile).then(stampOf, () => undefined);
    const stamp = await readStamp();
    let exit: Exit = { ending: { ...ending, stamp }, endedAt: this.#clock.now() };
    if (flush && ending.type === 'done') exit = await this.#flushWrites(runId, kept, exit, flush);
    // A share that stalled has answered the flush. With no stamp, a file that was edited in place would be done again.
    if (!stamp && exit.ending.type === 'done')
      exit = { ...exit, ending: { ...exit.ending, stamp: await readStamp() } };
    kept.exit = exit;

    let written = this.#record(runId, { exit });
    this.#broadcast({ type: 'exit', runId, exit });
    // On a full disk only this process knows the exit, so it keeps running until it has recorded it.
    while (!(written && (await this.#flushRecord(runId))) && !this.#shuttingDown) {
      await delay(this.#clock, RECORD_RETRY_MS);
      written = this.#record(runId, { exit });
    }
    this.#runs.delete(runId);
    this.exitIfIdle();
  }

  /** A record with an exit can reach the disk at any moment, so a success gets its exit only after the flush. */
  async #flushWrites(runId: number, kept: Kept, unflushed: Exit, flush: PendingFlush): Promise<Exit> {
    this.#record(runId, { unflushed });
    const ending = await awaitFlush(unflushed.ending, flush, {
      clock: this.#clock,
      signal: kept.unwanted.signal,
      onWait: (at) => {
        kept.flushing = { at };
        this.#reportLive(runId, kept);
      },
    });
    return { ending, endedAt: this.#clock.now(), flushed: true };
  }

  /** Cached because it is slow to read. An older count only makes a recovery more cautious. */
  #countForks(): number | null {
    if (!this.#forks || this.#forks.ageMs() > FORKS_CACHE_MS)
      this.#forks = { ageMs: startStopwatch(this.#clock), count: platform.countForks() };
    return this.#forks.count;
  }

  /** Returns false if the write failed and should be retried. */
  #record(runId: number, fields: RunRecord): boolean {
    try {
      appendRecord(this.#files.record(runId), fields);
      return true;
    } catch (error) {
      // The data folder is gone, so a retry could never succeed.
      return codeOf(error) === 'ENOENT';
    }
  }

  /** Asynchronous, so that the next command does not wait for the disk. A missing record means that the run is settled. */
  #flushRecord(runId: number): Promise<boolean> {
    return flushRecord(this.#files.record(runId)).then(
      () => true,
      (error: unknown) => codeOf(error) === 'ENOENT',
    );
  }

  #notifyOutput(): void {
    if (this.#notifyPending) return;
    this.#notifyPending = true;
    this.#clock.after(OUTPUT_NOTIFY_MS, () => {
      this.#notifyPending = false;
      this.#broadcast({ type: 'output' });
    });
  }
}
