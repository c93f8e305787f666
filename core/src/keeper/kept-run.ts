import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { descriptorCovers } from '../platform/descriptors.ts';
import { identify, type ProcessId } from '../platform/process-table.ts';
import { endTree } from '../platform/process-tree.ts';
import { isForCmd } from '../platform/programs.ts';
import type { StoredEnding } from '../queue/outcome.ts';
import { afterAwake, pause, type Clock } from '../timers/clock.ts';
import { describeExit, describeSpawnFailure, type StopCause } from '../tasks/keeper-client/exit-wording.ts';
import { finishLowering, lowered } from './low-priority.ts';
import type { Pipe } from './output-pipes.ts';
import { pauseProcesses } from './pausing.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';

// A filter such as tee may pass on its last lines a moment after the command has ended.
const LAST_OUTPUT_MS = 500;
const SHUTDOWN_NOTICE_MS = 1000;

export interface KeptRunParts {
  clock: Clock;
  pipe: Pipe | null;
  onStart: (leader: ProcessId) => void;
  onOutput: (chunk: Buffer) => void;
}

/** One command, from its start to the moment its ending is known. */
export class KeptRun {
  readonly ending: Promise<StoredEnding>;
  readonly #launch: Launch;
  readonly #parts: KeptRunParts;
  #leader: ProcessId | null = null;
  #stop: { cause: StopCause; survivors: Promise<number[]> } | null = null;
  #continue: (() => void) | null = null;
  #phase: 'running' | 'signalled' | 'exited' = 'running';

  constructor(launch: Launch, parts: KeptRunParts) {
    this.#launch = launch;
    this.#parts = parts;
    this.ending = this.#run().catch((error: unknown) => describeSpawnFailure(launch, error));
  }

  /** Ends the whole process tree. The first cause given stands. */
  stop(cause: StopCause): void {
    if (this.#stop || this.#phase === 'exited' || (this.#phase === 'signalled' && cause !== 'shutdown'))
      return;
    this.setPaused(false);
    this.#stop = {
      cause,
      survivors: endTree({ leader: this.#leader, marker: this.#launch.marker }, this.#parts.clock),
    };
  }

  /** Nobody is connected any more, and so nobody would ever continue it. */
  leaveAlone(): void {
    if (this.#launch.endsWithOwner) this.stop('request');
    else this.setPaused(false);
  }

  setPaused(paused: boolean): void {
    if (!paused) {
      this.#continue?.();
      this.#continue = null;
    } else if (this.#leader && this.#phase === 'running' && !this.#stop)
      this.#continue ??= pauseProcesses(this.#leader);
  }

  #spawn(): ChildProcess {
    const { program, args, cwd, env, isShell, inputFile } = this.#launch.lowPriority
      ? lowered(this.#launch)
      : this.#launch;
    const { pipe } = this.#parts;
    const output = pipe?.writeFd ?? 'pipe';
    pipe?.reader.on('error', () => {}).resume();
    let input: number | undefined;
    try {
      if (inputFile) input = openSync(inputFile, 'r');
      return spawn(program, args, {
        cwd,
        env,
        stdio: [input ?? 'ignore', output, output, ...descriptorCovers()],
        detached: process.platform !== 'win32',
        windowsHide: true,
        windowsVerbatimArguments: isShell && isForCmd(args),
      });
    } finally {
      if (pipe) closeSync(pipe.writeFd);
      if (input !== undefined) closeSync(input);
    }
  }

  async #run(): Promise<StoredEnding> {
    const { clock, pipe, onStart, onOutput } = this.#parts;
    const child = this.#spawn();
    const exited = new Promise<[number | null, string | null]>((resolve, reject) => {
      child.once('error', reject).once('exit', (code, signal) => resolve([code, signal]));
    });
    if (child.pid === undefined) await exited;
    else onStart((this.#leader = identify(child.pid)));
    if (child.pid !== undefined && this.#launch.lowPriority) finishLowering(child.pid);

    const streams = pipe ? [pipe.reader] : [child.stdout, child.stderr].filter((stream) => stream !== null);
    for (const stream of streams) stream.on('data', onOutput);
    const { timeoutMs } = this.#launch;
    const cancelTimeout =
      timeoutMs === null
        ? null
        : afterAwake(
            clock,
            timeoutMs,
            () => this.stop('timeout'),
            () => this.#continue !== null,
          );

    const [code, signal] = await exited;
    cancelTimeout?.();
    this.setPaused(false);
    // At a shutdown the command may get its signal a moment before the keeper does.
    if (!this.#stop && (signal === 'SIGTERM' || signal === 'SIGHUP' || code === 143 || code === 129)) {
      this.#phase = 'signalled';
      await pause(clock, SHUTDOWN_NOTICE_MS);
    }
    this.#phase = 'exited';
    const survivors = (await this.#stop?.survivors) ?? [];
    await Promise.all(streams.map((stream) => this.#letGo(stream)));
    return describeExit(this.#launch, { code, signal, stoppedBy: this.#stop?.cause ?? null, survivors });
  }

  /** Reads the last output. A process in the background may hold the pipe for days, and would die if it closed. */
  async #letGo(stream: Readable): Promise<void> {
    if (stream.closed) return;
    const stillOpen = await new Promise<boolean>((resolve) => {
      const cancel = this.#parts.clock.after(LAST_OUTPUT_MS, () => setImmediate(() => resolve(true)));
      stream.once('close', () => (cancel(), resolve(false)));
    });
    stream.off('data', this.#parts.onOutput);
    if (!stillOpen || stream.destroyed) return;
    const sink = spawn('cat', { stdio: [stream, 'ignore', 'ignore'], detached: true, cwd: '/' });
    sink.once('spawn', () => stream.destroy()).once('error', () => stream.resume());
    sink.unref();
  }
}
