import type { Readable } from 'node:stream';
import { KILL_AFTER_MS } from '../contract/index.ts';
import type { ProcessId } from '../platform/base/process-listing.ts';
import type { RunContainer } from '../platform/base/run-container.ts';
import { platform } from '../platform/current.ts';
import { discardStream } from '../platform/discard-stream.ts';
import { identify } from '../platform/process-probe.ts';
import { endTree, pauseTree, type Leftovers } from '../platform/process-tree.ts';
import type { LiveRun } from '../queue/live-run.ts';
import type { StoredEnding } from '../queue/outcome.ts';
import { describeSpawnFailure } from '../tasks/command/start-failure.ts';
import { UNENFORCED_NOTES, unenforcedLimits } from '../tasks/command/unenforced-limits.ts';
import { STOPPED_BEFORE_START, type Launch } from '../tasks/keeper-client/protocol.ts';
import { withNote } from '../tasks/output/with-note.ts';
import { ActiveTime } from '../timers/active-time.ts';
import { afterAwake, delay, type Clock } from '../timers/clock.ts';
import { describeExit, describeKill, type StopCause } from './describe-exit.ts';
import { lowerPriority } from './low-priority.ts';
import type { Pipe } from './output-pipes.ts';
import { RunMonitor } from './run-monitor.ts';
import { createContainer, startCommand } from './start-command.ts';
import type { Ticker } from './ticker.ts';

// A filter such as tee may write its last lines a moment after the command has ended.
const LAST_OUTPUT_MS = 500;
const SHUTDOWN_NOTICE_MS = 1000;

interface KeptRunOptions {
  clock: Clock;
  ticker: Ticker;
  pipe: Pipe | null;
  onStart: (leader: ProcessId) => void;
  /** Called when `live` has changed other than by the passing of time. */
  onChange: () => void;
  onOutput: (chunk: Buffer) => void;
}

function killAfterMsFor({ killAfterMs = KILL_AFTER_MS, endsWithOwner }: Launch, cause: StopCause): number {
  // During a clean-up its memory would go on growing.
  if (cause === 'memory') return 0;
  // A worker's engine hands the job to another once the default has passed.
  return cause === 'request' && endsWithOwner ? Math.min(killAfterMs, KILL_AFTER_MS) : killAfterMs;
}

/** One command, from its start until its ending is known. */
export class KeptRun {
  readonly ending: Promise<StoredEnding>;
  readonly #launch: Launch;
  readonly #options: KeptRunOptions;
  readonly #activeTime: ActiveTime;
  #container: RunContainer | null = null;
  #leader: ProcessId | null = null;
  #monitor: RunMonitor | null = null;
  #stop: { cause: StopCause; leftovers: Promise<Leftovers>; hurry: AbortController } | null = null;
  #resume: (() => void) | null = null;
  #phase: 'starting' | 'running' | 'signalled' | 'exited' = 'starting';
  /** What was asked of it before it had a process. */
  readonly #early: { stop?: StopCause; isPaused?: boolean } = {};
  readonly #stoppedEarly = new AbortController();

  constructor(launch: Launch, options: KeptRunOptions) {
    this.#launch = launch;
    this.#options = options;
    this.#activeTime = new ActiveTime(options.clock);
    this.ending = this.#run()
      .finally(() => this.#container?.release())
      .catch((error: unknown) =>
        error === this.#stoppedEarly.signal.reason
          ? STOPPED_BEFORE_START
          : describeSpawnFailure(launch, error),
      )
      .then((ending) => ({ ...ending, ...this.#monitor?.figures, activeMs: this.#activeTime.stop() }));
  }

  get live(): Omit<LiveRun, 'flushing'> {
    return {
      ...this.#monitor?.figures,
      activeMs: this.#activeTime.read(),
      isActive: this.#activeTime.isCounting,
      stoppedBy: this.#stop?.cause,
    };
  }

  /** Ends the whole process tree. Only the first cause counts, but a later one can cut the clean-up short. */
  stop(cause: StopCause): void {
    if (this.#phase === 'starting') {
      this.#early.stop ??= cause;
      this.#stoppedEarly.abort();
    }
    const canStop = this.#phase === 'running' || (this.#phase === 'signalled' && cause === 'shutdown');
    const { clock } = this.#options;
    const killAfterMs = killAfterMsFor(this.#launch, cause);
    const earlier = this.#stop;
    if (earlier && killAfterMs < killAfterMsFor(this.#launch, earlier.cause))
      void earlier.leftovers.then(clock.after(killAfterMs, () => earlier.hurry.abort()));
    if (earlier || !canStop) return;
    this.setPaused(false);
    const terminated = cause === 'shutdown' ? platform.containers?.listTerminated?.() : undefined;
    const tree = { leader: this.#leader, marker: this.#launch.marker, isOwnChild: true, terminated };
    const hurry = new AbortController();
    this.#stop = { cause, hurry, leftovers: endTree(tree, clock, killAfterMs, hurry.signal) };
    this.#options.onChange();
  }

  setPaused(paused: boolean): void {
    if (this.#phase === 'starting') this.#early.isPaused = paused;
    if (!paused) {
      this.#resume?.();
      this.#resume = null;
    } else if (this.#leader && this.#phase === 'running' && !this.#stop)
      this.#resume ??= this.#container?.pause?.() ?? pauseTree(this.#leader);
    this.#activeTime.setPaused(this.#resume !== null);
  }

  #begin(pid: number): RunMonitor {
    const { clock, ticker, onStart, onChange } = this.#options;
    const leader = (this.#leader = identify(pid));
    onStart(leader);
    if (this.#launch.lowPriority) lowerPriority(pid);
    this.#monitor = new RunMonitor({
      launch: this.#launch,
      leader,
      container: this.#container,
      clock,
      ticker,
      isPaused: () => this.#resume !== null,
      onChange,
      onOverLimit: () => this.stop('memory'),
    });
    this.#phase = 'running';
    if (this.#early.stop) this.stop(this.#early.stop);
    else if (this.#early.isPaused) {
      this.setPaused(true);
      onChange();
    }
    return this.#monitor;
  }

  async #run(): Promise<StoredEnding> {
    const { clock, pipe, onOutput } = this.#options;
    const launch = this.#launch;
    const container = (this.#container = createContainer(launch));
    const { pid, streams, exit } = await startCommand(launch, container, pipe, this.#stoppedEarly.signal);
    const monitor = this.#begin(pid);
    for (const stream of streams) stream.on('data', onOutput);
    const { timeoutMs } = launch;
    const isPaused = (): boolean => this.#resume !== null;
    const cancelTimeout =
      timeoutMs === null ? null : afterAwake(clock, timeoutMs, () => this.stop('timeout'), isPaused);

    const { code, signal, usage } = await exit;
    cancelTimeout?.();
    this.#activeTime.stop();
    monitor.finish(usage);
    this.setPaused(false);
    // At a shutdown the command may get its signal a moment before the keeper does.
    if (!this.#stop && (signal === 'SIGTERM' || signal === 'SIGHUP' || code === 143 || code === 129)) {
      this.#phase = 'signalled';
      await delay(clock, SHUTDOWN_NOTICE_MS);
    }
    this.#phase = 'exited';
    const leftovers = await this.#stop?.leftovers;
    const ranOutOfMemory = (await container?.hitMemoryLimit().catch(() => false)) ?? false;
    const systemKill = code === 0 || this.#stop ? null : await container?.readSystemKill?.({ code, signal });
    await Promise.all(streams.map((stream) => this.#finishReading(stream)));

    const stoppedBy = this.#stop?.cause ?? null;
    const unenforced = unenforcedLimits(launch, container?.enforcement());
    const ending = describeExit(launch, { code, signal, stoppedBy, ranOutOfMemory, systemKill, leftovers });
    const notes = unenforced.map((field) => UNENFORCED_NOTES[field]);
    return [describeKill(leftovers), ...notes, monitor.progressProblem].reduce(withNote, ending);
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
