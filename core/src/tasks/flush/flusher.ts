import { codeOf, messageOf } from '../../contract/index.ts';
import type { FlushFailure } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import type { Clock } from '../../timers/clock.ts';
import {
  flushPath,
  mountThatCanHang,
  statPath,
  UNTIL_IT_ANSWERS,
} from '../../platform/user-files/user-files.ts';
import type { FlushProblem } from './flush-ending.ts';
import type { FlushTargets } from './flush-targets.ts';
import { findOpenable, locate, nullIfOutOfReach, type Location } from './locate.ts';
import { SharedFlush } from './shared-flush.ts';

/** A shutdown can end the process that flushes, and another job can delete the folder that it was to open. */
const MAX_TRIES = 3;
/** What Windows answers for a folder, and for a file that is missing, read-only or in use. */
const NOT_A_WRITABLE_FILE = new Set<unknown>(['ENOENT', 'EISDIR', 'EPERM', 'EACCES', 'EBUSY']);

interface Target {
  path: string;
  isNeed: boolean;
  /** The removable drive or share that held the path when the run began. */
  mount: string | null;
}

export interface PendingFlush {
  /** Call once the command has succeeded. It never rejects. */
  run: () => Promise<FlushProblem[]>;
  /** A path, or its drive, whose flush has not ended. */
  waitingAt: () => string | null;
}

async function isUnmounted(mount: string): Promise<boolean> {
  if (platform.readMounts()(mount) === undefined) return true;
  return (await statPath(mount, UNTIL_IT_ANSWERS).catch(nullIfOutOfReach)) === null;
}

async function flushFile(path: string): Promise<FlushFailure | null> {
  try {
    await flushPath(path, 'r+');
    return null;
  } catch (error) {
    return NOT_A_WRITABLE_FILE.has(codeOf(error)) ? null : { type: 'failed', cause: messageOf(error) };
  }
}

/** Flushes the file systems that commands wrote to. Each has its own queue, so one that hangs holds up no other. */
export class Flusher {
  readonly #clock: Clock;
  readonly #devices = new Map<number, SharedFlush>();
  /** The system reports a failed write to one flush only, though it may have been the write of any open run. */
  readonly #failures = new Map<number, { number: number; failure: FlushFailure }>();
  #failureCount = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Call before the command starts, to notice a drive that goes or fails while it runs. */
  prepare({ paths, needs, files }: FlushTargets): PendingFlush {
    const failuresBefore = this.#failureCount;
    const targets = [...new Set([...paths, ...needs])].map((path) => ({
      path,
      isNeed: !paths.includes(path),
      mount: mountThatCanHang(path),
    }));
    const waiting = new Set<Target>();
    const run = async (): Promise<FlushProblem[]> => {
      const single = platform.flushFileSystem
        ? []
        : files.map((path) => ({ path, isNeed: false, mount: null }));
      const all = [...targets, ...single];
      // Without this, each path would wait for a flush of its own, as they are located one after another.
      const shared = new Map<number, Promise<FlushFailure | null>>();
      const flushOnce = (location: Location): Promise<FlushFailure | null> => {
        const flush = shared.get(location.device) ?? this.#flushDevice(location, failuresBefore);
        shared.set(location.device, flush);
        return flush;
      };
      const problems = await Promise.all(
        all.map((target) => {
          waiting.add(target);
          return flushTarget(target, flushOnce).finally(() => waiting.delete(target));
        }),
      );
      return problems.filter((problem) => problem !== null);
    };
    const waitingAt = (): string | null => {
      const [first] = waiting;
      return first ? (first.mount ?? first.path) : null;
    };
    return { run, waitingAt };
  }

  async #flushDevice(
    { device, folder: first }: Location,
    failuresBefore: number,
  ): Promise<FlushFailure | null> {
    const queue = this.#devices.get(device) ?? new SharedFlush(this.#clock);
    this.#devices.set(device, queue);
    let failure: FlushFailure | null = null;
    for (let tries = 0, folder: string | null = first; folder !== null && tries < MAX_TRIES; tries += 1) {
      const location: Location = { device, folder };
      failure = await queue.request(() => this.#flush(location));
      if (failure?.type !== 'not-run') break;
      folder = await findOpenable(location);
    }
    const latest = this.#failures.get(device);
    return latest && latest.number > failuresBefore ? latest.failure : failure;
  }

  async #flush(location: Location): Promise<FlushFailure | null> {
    const { device, folder } = location;
    const failure = (await platform.flushFileSystem?.(folder)) ?? null;
    if (failure?.type !== 'failed') return failure;
    // The folder could not be opened, which says nothing about the writes.
    if ((await findOpenable(location).catch(() => folder)) !== folder) return { ...failure, type: 'not-run' };
    this.#failures.set(device, { number: ++this.#failureCount, failure });
    return failure;
  }
}

async function flushTarget(
  { path, isNeed, mount }: Target,
  flushDevice: (location: Location) => Promise<FlushFailure | null>,
): Promise<FlushProblem | null> {
  const problem = (type: FlushProblem['type'], cause: string): FlushProblem => ({
    type,
    path: mount ?? path,
    cause,
  });
  try {
    if (mount !== null && (await isUnmounted(mount)))
      return problem(isNeed ? 'unconfirmed' : 'failed', 'the drive was no longer mounted');
    const failure = await (platform.flushFileSystem ? flushDevice(await locate(path)) : flushFile(path));
    if (!failure) return null;
    if (mount !== null && (await isUnmounted(mount))) return problem('failed', 'the drive went away');
    return problem(failure.type === 'failed' ? 'failed' : 'unconfirmed', failure.cause);
  } catch (error) {
    return problem('failed', messageOf(error));
  }
}
