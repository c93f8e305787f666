import { basename, dirname } from 'node:path';
import { codeOf, describeError, LullError } from '../../contract/index.ts';
import { isUnchanged, stampOf } from '../../platform/file-stamp.ts';
import { driveOf } from '../../platform/user-files/drives.ts';
import type { FileFacts } from '../../platform/user-files/operations.ts';
import {
  lstatPath,
  mountThatCanHang,
  readFolder,
  statIfThere,
  statPath,
  UNTIL_IT_ANSWERS,
  type Patience,
} from '../../platform/user-files/user-files.ts';
import { changeMode, flushIfPossible, makeFolder, renameFile } from '../../platform/user-files/writes.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import { delay, type Clock } from '../../timers/clock.ts';
import { awaitDisk, type DiskWait } from '../flush/await-flush.ts';
import { withNote } from '../output/with-note.ts';
import { writeNote } from './staging-notes.ts';
import { needsResult, type Placing, type Staging } from '../keeper-client/staging.ts';

/** Windows and its shares refuse to replace a file that is open, as in a virus scanner for a moment. */
const IN_USE = new Set<unknown>(['EPERM', 'EACCES', 'EBUSY']);
const RENAME_TRIES = 10;
const RENAME_AGAIN_MS = 300;
const NAMES_LISTED = 3;

const NOT_A_FILE = { folder: 'a folder', link: 'a link', other: 'a device or a pipe' };

/** Another attempt would meet the same. */
class Obstacle extends LullError {}

function lookAt(path: string, patience: Patience = UNTIL_IT_ANSWERS): Promise<FileFacts | null> {
  return lstatPath(path, patience).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  });
}

/** Keeps the run's figures, and drops what only a success has. */
function failure(ending: StoredEnding, error: unknown, what: string): StoredEnding {
  const { success: _success, result: _result, ...figures } = ending;
  const cause = { code: 'result', detail: codeOf(error) } as const;
  return error instanceof Obstacle
    ? { ...figures, type: 'abandon', cause, reason: describeError(error) }
    : { ...figures, type: 'retry', cause, reason: `${what}: ${describeError(error)}` };
}

interface StagedResultParts {
  clock: Clock;
  notePath: string;
  /** Resolves once that is in the run's record, on the disk. */
  recordPlacing: (placing: Placing) => Promise<void>;
}

/** The steps that make one run's result whole or absent: `begin`, the run, `check`, the flush and `place`. None rejects. */
export class StagedResult {
  readonly #staging: Staging;
  readonly #parts: StagedResultParts;
  #sealedSize: number | null = null;

  constructor(staging: Staging, parts: StagedResultParts) {
    this.#staging = staging;
    this.#parts = parts;
  }

  /** Makes the folders. Returns the ending of a run that must not start, or null. */
  async begin(): Promise<StoredEnding | null> {
    const { path, folder, umask = 0 } = this.#staging;
    const { notePath, clock } = this.#parts;
    try {
      await this.#findEarlier({});
      await makeFolder(dirname(path), 0o777 & ~umask);
      await writeNote(notePath, this.#staging, clock.now());
      // The earlier result may be private, and the new one gets its mode only at the end.
      await makeFolder(folder, 0o700);
      return null;
    } catch (error) {
      return failure({ type: 'retry', activeMs: 0 }, error, `It did not start, as ${path} cannot be written`);
    }
  }

  /** Fails a success that has written no result. */
  async check(ending: StoredEnding): Promise<StoredEnding> {
    if (!needsResult(ending)) return ending;
    const { path, file } = this.#staging;
    const what = `${path} was not made`;
    try {
      const found = await lookAt(file, {});
      const others = await this.#listOthers();
      if (!found) throw new Error(`it wrote ${others ? `${others}, but ` : ''}nothing to {out}`);
      if (found.type !== 'file') throw new Error(`it made {out} ${NOT_A_FILE[found.type]}, and not a file`);
      if (found.size === 0 && !(await this.#isInputEmpty())) throw new Error('what it wrote is empty');
      return withNote(ending, others && `It wrote ${others} beside {out}, which Lull did not keep`);
    } catch (error) {
      return failure(ending, error, what);
    }
  }

  /** Call just before the flush. What is written after it is not known to be on the disk, or to be all. */
  async seal(): Promise<void> {
    this.#sealedSize = await lstatPath(this.#staging.file).then(
      ({ size }) => size,
      () => null,
    );
  }

  /** Renames the result of a success that was flushed. With `begun`, it goes on from where a crash left that. */
  place(ending: StoredEnding, wait: DiskWait, begun?: Placing): Promise<StoredEnding> {
    if (!needsResult(ending)) return Promise.resolve(ending);
    const { path } = this.#staging;
    const waitingAt = (): string => mountThatCanHang(path) ?? path;
    return awaitDisk(ending, { run: (givenUp) => this.#place(ending, givenUp, begun), waitingAt }, wait);
  }

  async #place(success: StoredEnding, givenUp: AbortSignal, begun?: Placing): Promise<StoredEnding> {
    const { path, file, input } = this.#staging;
    let ending = success;
    try {
      const stamp = begun?.stamp ?? (await this.#commit(ending));
      if (!begun || (await lookAt(file))) await this.#rename(givenUp);
      const placed = await lookAt(path);
      if (begun && !(placed && isUnchanged(stamp, stampOf(placed))))
        return { ...ending, type: 'lost', reason: `A crash came before ${path} was known to be in place` };

      // A share may give the file another time as it renames it.
      const resultStamp = placed ? stampOf(placed) : stamp;
      ending = { ...ending, resultStamp };
      // With its earlier stamp, a file that its own result has replaced would be done again.
      const ofInput = input && (await statPath(input, UNTIL_IT_ANSWERS).then(stampOf, () => null));
      if (ofInput && isUnchanged(ofInput, resultStamp)) ending = { ...ending, stamp: ofInput };
      // Windows cannot flush a folder, and writes the new name out with the file.
      await Promise.all([flushIfPossible(dirname(path)), flushIfPossible(path)]);
      return ending;
    } catch (error) {
      return failure(ending, error, `${path} could not be put in place`);
    }
  }

  /** Returns the stamp of the result. */
  async #commit(ending: StoredEnding): Promise<string> {
    const { file, folder } = this.#staging;
    // The flush of a whole file system does not reach the server of every share.
    await flushIfPossible(file);
    const found = await lstatPath(file, UNTIL_IT_ANSWERS);
    // A share may give a file another time as it is flushed, so only the sizes are compared.
    if (this.#sealedSize !== null && this.#sealedSize !== found.size)
      throw new Error('something was still writing it. The command must wait for what it starts');
    const stamp = stampOf(found);
    await this.#parts.recordPlacing({ staging: this.#staging, stamp, ending, drive: driveOf(folder) });
    return stamp;
  }

  async #rename(givenUp: AbortSignal): Promise<void> {
    const { path, file } = this.#staging;
    for (let tries = 1; ; tries += 1) {
      const earlier = await this.#findEarlier(UNTIL_IT_ANSWERS);
      if (earlier?.type === 'file') await this.#keepPrivate(earlier.mode);
      givenUp.throwIfAborted();
      try {
        return await renameFile(file, path);
      } catch (error) {
        if (!IN_USE.has(codeOf(error))) throw error;
        if (tries === RENAME_TRIES)
          throw new Error(`it is open in a program, or may not be replaced (${codeOf(error)})`, {
            cause: error,
          });
        await delay(this.#parts.clock, RENAME_AGAIN_MS);
      }
    }
  }

  /** A dump that only its owner could read must not become readable to all by being made again. */
  async #keepPrivate(earlierMode: number): Promise<void> {
    const { file } = this.#staging;
    const mode = (await lstatPath(file, UNTIL_IT_ANSWERS)).mode & 0o7777;
    const opened = mode & ~earlierMode & 0o066;
    // Many shares have no modes, and refuse one.
    if (opened) await changeMode(file, mode & ~opened).catch(() => {});
  }

  /** What the result would replace. It throws if that must stay. */
  async #findEarlier(patience: Patience): Promise<FileFacts | null> {
    const { path, replaces } = this.#staging;
    const found = await lookAt(path, patience);
    if (found?.type === 'folder' || found?.type === 'other')
      throw new Obstacle(
        'conflict',
        `${path} is ${NOT_A_FILE[found.type]}, which a result cannot replace.`,
        'Give the result the name of a file.',
      );
    if (found && replaces && !replaces.some((stamp) => isUnchanged(stamp, stampOf(found))))
      throw new Obstacle(
        'conflict',
        `${path} exists, and its batch did not make it.`,
        'Move it away, or let the batch overwrite.',
      );
    return found;
  }

  /** The copy of an empty file is empty too. */
  async #isInputEmpty(): Promise<boolean> {
    const { input } = this.#staging;
    return input !== undefined && (await statIfThere(input))?.size === 0;
  }

  /** The first few names that the run wrote beside `{out}`, in words. Empty if there are none. */
  async #listOthers(): Promise<string> {
    const { folder, file } = this.#staging;
    const names: string[] = [];
    if (await lookAt(folder, {}))
      for await (const { name } of readFolder(folder)) if (name !== basename(file)) names.push(name);
    const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
    return names.sort().slice(0, NAMES_LISTED).join(', ') + more;
  }
}
