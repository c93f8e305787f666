import type { Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf, messageOf } from '../contract/index.ts';
import { platform } from '../platform/current.ts';
import { Channel } from '../platform/ipc/channel.ts';
import { Flusher } from '../tasks/flush/flusher.ts';
import type { Exit, FromKeeper, Launch, ToKeeper } from '../tasks/keeper-client/protocol.ts';
import {
  appendRecord,
  flushRecord,
  takeRecord,
  type KeeperId,
  type RunRecord,
} from '../tasks/keeper-client/run-record.ts';
import type { RunFiles, RunKey } from '../tasks/output/run-files.ts';
import { delay, startStopwatch, type Clock } from '../timers/clock.ts';
import { KeptWork } from './kept-work.ts';
import { OutputPipes } from './output-pipes.ts';
import { Ticker } from './ticker.ts';

const OUTPUT_NOTIFY_MS = 50;
const RECORD_RETRY_MS = 1000;
const FORKS_CACHE_MS = 100;

interface Kept {
  work: KeptWork;
  endsWithOwner: boolean;
  /** Its user has paused it, so it stays paused with no engine. */
  staysPaused?: boolean;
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
  readonly #runs = new Map<RunKey, Kept>();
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
    for (const { work } of this.#runs.values()) work.stop('shutdown');
    this.exitIfIdle();
  }

  exitIfIdle(): void {
    if (this.#runs.size > 0 || (this.#engines.size > 0 && !this.#shuttingDown)) return;
    for (const engine of this.#engines) engine.close();
    this.#pipes.remove();
    this.#onDone();
  }

  /** With no engine connected, a command that a rule has paused would never be continued. */
  #onEnginesGone(): void {
    for (const kept of this.#runs.values()) {
      if (kept.endsWithOwner) kept.work.stop('request');
      else if (!kept.staysPaused) kept.work.setPaused(false);
    }
  }

  #reportLive(runId: RunKey, { work }: Kept): void {
    this.#broadcast({ type: 'live', runId, live: work.live });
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
    else if (message.type === 'end') kept.work.stop('request');
    else {
      if (message.type !== 'watch') {
        kept.staysPaused = message.lasts === true;
        kept.work.setPaused(message.type === 'pause');
      }
      this.#reportLive(runId, kept);
    }
  }

  #start(runId: RunKey, launch: Launch): void {
    const refusal = this.#claim(runId, launch);
    if (refusal) this.#broadcast({ type: 'refused', runId, reason: refusal });
    else void this.#run(runId, launch);
  }

  /** Records the start first, or a crash could start the command twice. Returns why it must not start, or null. */
  #claim(runId: RunKey, { marker, killAfterMs }: Launch): string | null {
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

  async #run(runId: RunKey, launch: Launch): Promise<void> {
    const work = new KeptWork(runId, launch, {
      files: this.#files,
      clock: this.#clock,
      ticker: this.#ticker,
      pipes: this.#pipes,
      flusher: this.#flusher,
      countForks: () => this.#countForks(),
      record: (fields) => void this.#record(runId, fields),
      // A full disk must not keep `finally` from running.
      recordDurably: async (fields) => {
        if (this.#record(runId, fields)) await this.#flushRecord(runId);
      },
      onChange: () => this.#reportLive(runId, kept),
      onOutput: () => this.#notifyOutput(),
    });
    const kept: Kept = { work, endsWithOwner: launch.endsWithOwner ?? false, exit: null };
    this.#runs.set(runId, kept);
    const exit = (kept.exit = await work.perform());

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

  /** Cached because it is slow to read. An older count only makes a recovery more cautious. */
  #countForks(): number | null {
    if (!this.#forks || this.#forks.ageMs() > FORKS_CACHE_MS)
      this.#forks = { ageMs: startStopwatch(this.#clock), count: platform.countForks() };
    return this.#forks.count;
  }

  /** Returns false if the write failed and should be retried. */
  #record(runId: RunKey, fields: RunRecord): boolean {
    try {
      appendRecord(this.#files.record(runId), fields);
      return true;
    } catch (error) {
      // The data folder is gone, so a retry could never succeed.
      return codeOf(error) === 'ENOENT';
    }
  }

  /** Asynchronous, so that the next command does not wait for the disk. A missing record means that the run is settled. */
  #flushRecord(runId: RunKey): Promise<boolean> {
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
