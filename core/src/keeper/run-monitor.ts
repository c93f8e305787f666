import { tryOr } from '../contract/index.ts';
import type { ProcessId } from '../platform/base/process-listing.ts';
import type { Usage } from '../platform/base/process-start.ts';
import type { RunContainer } from '../platform/base/run-container.ts';
import { TreeSearch } from '../platform/tree-search.ts';
import type { RunFigures } from '../queue/live-run.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';
import { startStopwatch, type Clock } from '../timers/clock.ts';
import { ProgressFile } from './progress-file.ts';
import type { Tick, Ticker } from './ticker.ts';
import { largerUsage, TreeMeter } from './tree-meter.ts';

const PROGRESS_EVERY_MS = 500;
/** A run is sampled at every tick until it is this old, or for good if Lull watches its memory. */
const SAMPLE_EVERY_MS = 2000;
/** Listing the processes for each of many brief commands would cost more than they do. */
const FIRST_SAMPLE_MS = 100;

interface RunMonitorParts {
  launch: Launch;
  leader: ProcessId;
  container: RunContainer | null;
  clock: Clock;
  ticker: Ticker;
  isPaused: () => boolean;
  onChange: () => void;
  /** Called if it needs more memory than a limit that the system does not enforce. */
  onOverLimit: () => void;
}

/** Follows a running command's usage and progress. */
export class RunMonitor {
  readonly #parts: RunMonitorParts;
  readonly #meter: TreeMeter;
  readonly #search: TreeSearch;
  readonly #progress: ProgressFile | null;
  readonly #ageMs: () => number;
  readonly #unsubscribe: () => void;
  #usage: Usage = {};
  #state: 'waiting' | 'sampling' | 'finished' = 'waiting';

  constructor(parts: RunMonitorParts) {
    const { launch, leader, clock, ticker } = parts;
    this.#parts = parts;
    this.#meter = new TreeMeter(leader.pid);
    this.#search = new TreeSearch({ leader, marker: launch.marker, isOwnChild: true });
    this.#progress = launch.progressFile ? new ProgressFile(launch.progressFile, launch.secrets) : null;
    this.#ageMs = startStopwatch(clock);
    this.#unsubscribe = ticker.subscribe((tick) => this.#onTick(tick));
  }

  get figures(): RunFigures {
    return { ...this.#usage, progress: this.#progress?.latest };
  }

  get progressProblem(): string | null {
    return this.#progress?.problem ?? null;
  }

  /** Takes the last readings, once the first process has ended with this usage of its own. */
  finish({ cpuMs, peakBytes }: Usage = {}): void {
    this.#unsubscribe();
    this.#state = 'finished';
    this.#progress?.read();
    const wholeCpuMs = cpuMs === undefined ? undefined : cpuMs + this.#meter.orphansCpuMs;
    this.#update({ cpuMs: wholeCpuMs, peakBytes });
  }

  #update(atExit?: Usage): void {
    const fromContainer = tryOr(() => this.#parts.container?.readUsage(), undefined);
    this.#usage = largerUsage(this.#usage, this.#meter.usage, fromContainer, atExit);
  }

  #onTick(tick: Tick): void {
    const { launch, container, isPaused, onChange } = this.#parts;
    if (tick.isEvery(PROGRESS_EVERY_MS) && this.#progress?.read()) onChange();
    const watchedBytes = container?.enforcement().memory ? undefined : launch.memoryBytes;
    const ageMs = this.#ageMs();
    const isDue = tick.isEvery(SAMPLE_EVERY_MS) || ageMs < SAMPLE_EVERY_MS || watchedBytes !== undefined;
    if (isDue && ageMs >= FIRST_SAMPLE_MS && this.#state === 'waiting' && !isPaused())
      void this.#sample(tick, watchedBytes);
  }

  async #sample(tick: Tick, watchedBytes: number | undefined): Promise<void> {
    const isReported = tick.isEvery(SAMPLE_EVERY_MS);
    const before = JSON.stringify(this.#usage);
    this.#state = 'sampling';
    // Only its marker shows a process that has left both its parent and the session, and that is slow to read.
    const members = this.#search.membersOf(await tick.listUsage(), isReported && watchedBytes !== undefined);
    const isOver = await this.#meter.add(members, watchedBytes);
    if (this.#state !== 'sampling') return;
    this.#state = 'waiting';
    if (isReported) this.#update();
    if (isOver) this.#parts.onOverLimit();
    else if (JSON.stringify(this.#usage) !== before) this.#parts.onChange();
  }
}
