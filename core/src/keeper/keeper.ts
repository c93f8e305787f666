import type { Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf, messageOf } from '../contract/base/errors.ts';
import { Channel } from '../platform/channel.ts';
import { readStamp } from '../platform/file-stamp.ts';
import { countForks } from '../platform/process-table.ts';
import { pause, type Clock } from '../timers/clock.ts';
import { maskText } from '../tasks/output/masker.ts';
import { OutputWriter } from '../tasks/output/output-writer.ts';
import type { RunFiles } from '../tasks/output/run-files.ts';
import { KeptRun } from './kept-run.ts';
import { OutputPipes } from './output-pipes.ts';
import type { Exit, FromKeeper, Launch, ToKeeper } from '../tasks/keeper-client/protocol.ts';
import {
  appendRecord,
  flushRecord,
  takeRecord,
  type KeeperId,
  type RunRecord,
} from '../tasks/keeper-client/run-record.ts';

const OUTPUT_NEWS_MS = 50;
const RECORD_RETRY_MS = 1000;
const FORKS_FRESH_MS = 100;

/** Starts commands, stores their output and writes down how they ended, with or without an engine to tell. */
export class Keeper {
  readonly #id: KeeperId;
  readonly #files: RunFiles;
  readonly #clock: Clock;
  readonly #pipes: OutputPipes;
  readonly #onDone: () => void;
  readonly #engines = new Set<Channel<ToKeeper, FromKeeper>>();
  readonly #runs = new Map<number, { run: KeptRun; exit: Exit | null }>();
  #forks = { at: -Infinity, count: null as number | null };
  #newsDue = false;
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
      if (this.#engines.size === 0) for (const { run } of this.#runs.values()) run.leaveAlone();
      this.finishIfIdle();
    });
  }

  shutDown(): void {
    this.#shuttingDown = true;
    for (const { run } of this.#runs.values()) run.stop('shutdown');
    this.finishIfIdle();
  }

  finishIfIdle(): void {
    if (this.#runs.size > 0 || (this.#engines.size > 0 && !this.#shuttingDown)) return;
    for (const engine of this.#engines) engine.close();
    this.#pipes.remove();
    this.#onDone();
  }

  #tell(message: FromKeeper): void {
    for (const engine of this.#engines)
      if (message.type !== 'output' || !engine.congested) engine.send(message);
  }

  #receive(message: ToKeeper): void {
    const { runId } = message;
    const kept = this.#runs.get(runId);
    if (message.type === 'start') this.#start(runId, message.launch);
    else if (!kept) this.#tell({ type: 'unknown', runId });
    else if (kept.exit) this.#tell({ type: 'exit', runId, exit: kept.exit });
    else if (message.type === 'end') kept.run.stop('request');
    else if (message.type !== 'watch') kept.run.setPaused(message.type === 'pause');
  }

  #start(runId: number, launch: Launch): void {
    const refusal = this.#take(runId, launch);
    if (refusal) this.#tell({ type: 'refused', runId, reason: refusal });
    else void this.#keep(runId, launch);
  }

  /** A command is only started once that is written down, or a crash could start it twice. */
  #take(runId: number, { marker }: Launch): string | null {
    if (this.#shuttingDown) return 'The machine is shutting down';
    try {
      const { takenBy } = takeRecord(this.#files.record(runId), { takenBy: this.#id, marker });
      return takenBy !== 'fenced' && takenBy?.name === this.#id.name ? null : 'A recovery took the run back';
    } catch (error) {
      return codeOf(error) === 'ENOSPC'
        ? 'The disk is full'
        : `Its start could not be written down: ${messageOf(error)}`;
    }
  }

  async #keep(runId: number, launch: Launch): Promise<void> {
    const writer = new OutputWriter(this.#files, runId, launch.secrets);
    const run = new KeptRun(launch, {
      clock: this.#clock,
      pipe: this.#pipes.open(),
      onStart: (leader) => this.#note(runId, { leader, forks: this.#countForks() }),
      onOutput: (chunk) => {
        writer.write(chunk);
        this.#announceOutput();
      },
    });
    this.#runs.set(runId, { run, exit: null });

    const ending = await run.ending;
    const { outputBytes, warning } = writer.close();
    const reason = maskText([ending.reason, warning].filter(Boolean).join('. '), launch.secrets);
    const exit = {
      ending: {
        ...ending,
        outputBytes,
        stamp: launch.stampFile && readStamp(launch.stampFile),
        ...(reason && { reason }),
      },
      endedAt: this.#clock.now(),
    };
    this.#runs.set(runId, { run, exit });

    let written = this.#note(runId, { exit });
    this.#tell({ type: 'exit', runId, exit });
    // On a full disk this process is the only one that knows, so it stays until it can write it down.
    while (!(written && (await this.#flush(runId))) && !this.#shuttingDown) {
      await pause(this.#clock, RECORD_RETRY_MS);
      written = this.#note(runId, { exit });
    }
    this.#runs.delete(runId);
    this.finishIfIdle();
  }

  /** It is slow to read, and an earlier count only makes a recovery more careful. */
  #countForks(): number | null {
    const now = this.#clock.now();
    if (Math.abs(now - this.#forks.at) > FORKS_FRESH_MS) this.#forks = { at: now, count: countForks() };
    return this.#forks.count;
  }

  /** False when it is worth trying again. */
  #note(runId: number, fields: RunRecord): boolean {
    try {
      appendRecord(this.#files.record(runId), fields);
      return true;
    } catch (error) {
      // With the data folder gone there is nobody left to write to.
      return codeOf(error) === 'ENOENT';
    }
  }

  /** Off this thread, so that the next command does not wait for the disk. A record that is gone has been settled. */
  #flush(runId: number): Promise<boolean> {
    return flushRecord(this.#files.record(runId)).then(
      () => true,
      (error: unknown) => codeOf(error) === 'ENOENT',
    );
  }

  #announceOutput(): void {
    if (this.#newsDue) return;
    this.#newsDue = true;
    this.#clock.after(OUTPUT_NEWS_MS, () => {
      this.#newsDue = false;
      this.#tell({ type: 'output' });
    });
  }
}
