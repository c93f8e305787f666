import type { Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf, messageOf } from '../contract/index.ts';
import { platform } from '../platform/current.ts';
import { stampOf } from '../platform/file-stamp.ts';
import { Channel } from '../platform/ipc/channel.ts';
import { statPath } from '../platform/user-files/user-files.ts';
import {
  withNote,
  type Exit,
  type FromKeeper,
  type Launch,
  type ToKeeper,
} from '../tasks/keeper-client/protocol.ts';
import {
  appendRecord,
  flushRecord,
  takeRecord,
  type KeeperId,
  type RunRecord,
} from '../tasks/keeper-client/run-record.ts';
import { OutputWriter } from '../tasks/output/output-writer.ts';
import type { RunFiles } from '../tasks/output/run-files.ts';
import { delay, startStopwatch, type Clock } from '../timers/clock.ts';
import { KeptRun } from './kept-run.ts';
import { OutputPipes } from './output-pipes.ts';

const OUTPUT_NOTIFY_MS = 50;
const RECORD_RETRY_MS = 1000;
const FORKS_CACHE_MS = 100;

/** Starts commands, stores their output and records how they ended, whether or not an engine is connected. */
export class Keeper {
  readonly #id: KeeperId;
  readonly #files: RunFiles;
  readonly #clock: Clock;
  readonly #pipes: OutputPipes;
  readonly #onDone: () => void;
  readonly #engines = new Set<Channel<ToKeeper, FromKeeper>>();
  readonly #runs = new Map<number, { run: KeptRun; exit: Exit | null }>();
  #forks: { ageMs: () => number; count: number | null } | null = null;
  #notifyPending = false;
  #shuttingDown = false;

  constructor(id: KeeperId, files: RunFiles, clock: Clock, onDone: () => void) {
    this.#id = id;
    this.#files = files;
    this.#clock = clock;
    this.#pipes = new OutputPipes(join(files.live, id.name));
    this.#onDone = onDone;
  }

  accept(socket: Socket): void {
    const engine = new Channel<ToKeeper, FromKeeper>(socket, (message) => this.#receive(message));
    this.#engines.add(engine);
    void engine.closed.then(() => {
      this.#engines.delete(engine);
      if (this.#engines.size === 0) for (const { run } of this.#runs.values()) run.onEnginesGone();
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
    else if (message.type === 'end') kept.run.stop('request');
    else if (message.type !== 'watch') kept.run.setPaused(message.type === 'pause');
  }

  #start(runId: number, launch: Launch): void {
    const refusal = this.#claim(runId, launch);
    if (refusal) this.#broadcast({ type: 'refused', runId, reason: refusal });
    else void this.#run(runId, launch);
  }

  /** Records the start first, or a crash could start the command twice. Returns why it must not start, or null. */
  #claim(runId: number, { marker }: Launch): string | null {
    if (this.#shuttingDown) return 'The machine is shutting down';
    try {
      const { takenBy } = takeRecord(this.#files.record(runId), { takenBy: this.#id, marker });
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
    const writer = new OutputWriter(this.#files, runId, launch.secrets);
    const run = new KeptRun(launch, {
      clock: this.#clock,
      pipe: this.#pipes.open(),
      onStart: (leader) => this.#record(runId, { leader, forks: this.#countForks() }),
      onOutput: (chunk) => {
        writer.write(chunk);
        this.#notifyOutput();
      },
    });
    this.#runs.set(runId, { run, exit: null });

    const ending = writer.finish(withNote(await run.ending, launch.note));
    const stamp = launch.stampFile && (await statPath(launch.stampFile).then(stampOf, () => undefined));
    const exit = { ending: { ...ending, stamp }, endedAt: this.#clock.now() };
    this.#runs.set(runId, { run, exit });

    let written = this.#record(runId, { exit });
    this.#broadcast({ type: 'exit', runId, exit });
    // On a full disk only this process knows the exit, so it keeps running until it has recorded it.
    while (!(written && (await this.#flush(runId))) && !this.#shuttingDown) {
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
  #flush(runId: number): Promise<boolean> {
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
