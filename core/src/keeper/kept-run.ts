import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { spawnWithNode } from '../platform/base/node-spawn.ts';
import type { ProcessId } from '../platform/base/process-listing.ts';
import type { StartedProcess } from '../platform/base/process-start.ts';
import type { RunContainer } from '../platform/base/run-container.ts';
import { platform } from '../platform/current.ts';
import { discardStream } from '../platform/discard-stream.ts';
import { identify } from '../platform/process-probe.ts';
import { endTree, pauseTree, type Leftovers } from '../platform/process-tree.ts';
import { planSpawn } from '../platform/spawn-plan.ts';
import type { LiveRun } from '../queue/live-run.ts';
import type { StoredEnding } from '../queue/outcome.ts';
import { describeSpawnFailure } from '../tasks/command/start-failure.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';
import { ActiveTime } from '../timers/active-time.ts';
import { afterAwake, delay, type Clock } from '../timers/clock.ts';
import { describeExit, type StopCause } from './describe-exit.ts';
import { lowerPriority, withLowPriority } from './low-priority.ts';
import type { Pipe } from './output-pipes.ts';

// A filter such as tee may write its last lines a moment after the command has ended.
const LAST_OUTPUT_MS = 500;
const SHUTDOWN_NOTICE_MS = 1000;

interface KeptRunOptions {
  clock: Clock;
  pipe: Pipe | null;
  onStart: (leader: ProcessId) => void;
  onOutput: (chunk: Buffer) => void;
}

/** One command, from its start until its ending is known. */
export class KeptRun {
  readonly ending: Promise<StoredEnding>;
  readonly #launch: Launch;
  readonly #options: KeptRunOptions;
  readonly #activeTime: ActiveTime;
  readonly #container: RunContainer | null;
  #leader: ProcessId | null = null;
  #stop: { cause: StopCause; leftovers: Promise<Leftovers> } | null = null;
  #resume: (() => void) | null = null;
  #phase: 'running' | 'signalled' | 'exited' = 'running';

  constructor(launch: Launch, options: KeptRunOptions) {
    this.#launch = launch;
    this.#options = options;
    this.#activeTime = new ActiveTime(options.clock);
    this.#container =
      platform.containers?.create({
        marker: launch.marker,
        description: `Lull job ${launch.env.LULL_JOB_ID}`,
        lowPriority: launch.lowPriority ?? false,
        outlivesEngine: !launch.endsWithOwner,
      }) ?? null;
    this.ending = this.#run()
      .finally(() => this.#container?.release())
      .catch((error: unknown) => describeSpawnFailure(launch, error))
      .then((ending) => ({ ...ending, activeMs: this.#activeTime.stop() }));
  }

  get live(): Omit<LiveRun, 'flushing'> {
    return { activeMs: this.#activeTime.read(), isActive: this.#activeTime.isCounting };
  }

  /** Ends the whole process tree. Only the first cause counts. */
  stop(cause: StopCause): void {
    if (this.#stop || this.#phase === 'exited' || (this.#phase === 'signalled' && cause !== 'shutdown'))
      return;
    this.setPaused(false);
    this.#stop = {
      cause,
      leftovers: endTree(
        { leader: this.#leader, marker: this.#launch.marker, isOwnChild: true },
        this.#options.clock,
      ),
    };
  }

  setPaused(paused: boolean): void {
    if (!paused) {
      this.#resume?.();
      this.#resume = null;
    } else if (this.#leader && this.#phase === 'running' && !this.#stop)
      this.#resume ??= this.#container?.pause?.() ?? pauseTree(this.#leader);
    this.#activeTime.setPaused(this.#resume !== null);
  }

  async #start(): Promise<StartedProcess> {
    const launch = this.#launch;
    const { env, isShell, inputFile, umask } = launch;
    const invocation = planSpawn(
      launch.lowPriority ? withLowPriority(launch) : [launch.program, launch.args],
      launch.cwd,
      launch.startsIndirectly,
    );
    const { pipe } = this.#options;
    pipe?.reader.on('error', () => {});
    let inputFd: number | undefined;
    try {
      if (inputFile) inputFd = openSync(inputFile, 'r');
      const start = { ...invocation, env, isShell, umask, inputFd, outputFd: pipe?.writeFd };
      return await ((this.#container?.start ?? platform.startProcess)?.(start) ??
        spawnWithNode(start, platform));
    } catch (error) {
      pipe?.reader.resume();
      throw error;
    } finally {
      if (pipe) closeSync(pipe.writeFd);
      if (inputFd !== undefined) closeSync(inputFd);
    }
  }

  async #run(): Promise<StoredEnding> {
    const { clock, pipe, onStart, onOutput } = this.#options;
    const child = await this.#start();
    onStart((this.#leader = identify(child.pid)));
    if (this.#launch.lowPriority) lowerPriority(child.pid);

    const streams = pipe ? [pipe.reader] : child.streams;
    for (const stream of streams) stream.on('data', onOutput);
    const { timeoutMs } = this.#launch;
    const isPaused = (): boolean => this.#resume !== null;
    const cancelTimeout =
      timeoutMs === null ? null : afterAwake(clock, timeoutMs, () => this.stop('timeout'), isPaused);

    const { code, signal } = await child.exit;
    cancelTimeout?.();
    this.#activeTime.stop();
    this.setPaused(false);
    // At a shutdown the command may get its signal a moment before the keeper does.
    if (!this.#stop && (signal === 'SIGTERM' || signal === 'SIGHUP' || code === 143 || code === 129)) {
      this.#phase = 'signalled';
      await delay(clock, SHUTDOWN_NOTICE_MS);
    }
    this.#phase = 'exited';
    const leftovers = await this.#stop?.leftovers;
    await Promise.all(streams.map((stream) => this.#finishReading(stream)));
    return describeExit(this.#launch, { code, signal, stoppedBy: this.#stop?.cause ?? null, leftovers });
  }

  /** Reads the last output. A process in the background may hold the pipe for days, and would die if it closed. */
  async #finishReading(stream: Readable): Promise<void> {
    if (stream.closed) return;
    const stillOpen = await new Promise<boolean>((resolve) => {
      const cancel = this.#options.clock.after(LAST_OUTPUT_MS, () => setImmediate(() => resolve(true)));
      stream.once('close', () => (cancel(), resolve(false)));
    });
    stream.off('data', this.#options.onOutput);
    if (stillOpen && !stream.destroyed) discardStream(stream);
  }
}
