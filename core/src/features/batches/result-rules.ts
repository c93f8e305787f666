import { dirname, join } from 'node:path';
import { describeError, isRefusal } from '../../contract/index.ts';
import { isUnchanged, stampOf } from '../../platform/file-stamp.ts';
import { HungMountError, unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, lstatPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { isInside } from '../../tasks/staging/result-path.ts';
import { isTemporary } from '../../tasks/staging/temporary-names.ts';
import { findFile } from './file-jobs.ts';
import { judgeFile } from './filters.ts';
import { isAbsence } from './folder-presence.ts';
import type { FoundFile } from './listing.ts';
import { findMade, type MadeResult, type Maker } from './made-results.ts';
import { foldName, RealNames } from './real-names.ts';
import type { Refusal } from './refusal-words.ts';
import { findResultOf, inputOf, resultOf, resultsFolderOf } from './result-paths.ts';
import type { ResultTargets, Target } from './result-targets.ts';
import { findResultsDrive, isAway, type ResultsDrive } from './results-drive.ts';

/** What the rules need to know of a batch's files or lines. */
export interface Inputs {
  /** Lines are not files, though they may name some. */
  areFiles: boolean;
  /** Whether it is among them now, or would be but for a filter. */
  find: (rel: string) => Promise<'taken' | 'filtered' | null>;
  /** All of them, a few at a time, but for those in the subfolders that `skips` names. */
  list: (skips: (folder: string) => Promise<boolean>) => AsyncIterable<{ files: FoundFile[] }>;
}

/** `own`: the file may run, and replaces this result, which the batch had on record for another file or path. */
export type ResultVerdict = { refusal: Refusal } | { own?: MadeResult };

const isMissing = (path: string): Promise<boolean> =>
  lstatPath(path, BRIEFLY).then(
    () => false,
    (error: unknown) => (error instanceof HungMountError ? Promise.reject(error) : isAbsence(error)),
  );

/** What a batch with an `out` may take, and what it may replace. Each method rejects if a mount does not answer. */
export class ResultRules {
  readonly #context: QueueContext;
  readonly #maker: Maker;
  readonly #inputs: Inputs;
  readonly #targets: ResultTargets;
  readonly #drive: ResultsDrive | undefined;
  readonly #folder: string;
  readonly #notMade = new WeakSet<FoundFile>();
  readonly #names = new RealNames();

  constructor(context: QueueContext, maker: Maker, inputs: Inputs, targets: ResultTargets) {
    this.#context = context;
    this.#maker = maker;
    this.#inputs = inputs;
    this.#targets = targets;
    this.#drive = findResultsDrive(context, maker.spec);
    this.#folder = resultsFolderOf(maker.spec) ?? maker.spec.folder;
  }

  /** Whether the folder that holds all the results lies inside the batch's own, and so is not read. */
  async skipsFolder(): Promise<boolean> {
    return this.#inputs.areFiles && isInside(...(await this.#realFolders()));
  }

  /** Whether this subfolder is that folder, or is in it. */
  async holdsResults(rel: string): Promise<boolean> {
    const [folder, results] = await this.#realFolders();
    const path = join(folder, rel.normalize('NFC'));
    return isInside(folder, results) && (path === results || isInside(results, path));
  }

  /** The targets of those of the files that the batch has not made itself. */
  async targetsOf(files: FoundFile[]): Promise<Target[]> {
    const { spec } = this.#maker;
    const targets: Target[] = [];
    for (const file of files) {
      const path = findResultOf(spec, file.rel);
      if (path === undefined || (await this.#wasMade(file))) continue;
      this.#notMade.add(file);
      const isFiltered = judgeFile(spec, file.stats, this.#context.now()).type !== 'passes';
      targets.push({ key: foldName(await this.#names.of(path)), rel: file.rel, isFiltered });
    }
    return targets;
  }

  /** Call before the files are judged, since they may have come after the whole folder was looked at. */
  async learn(files: FoundFile[]): Promise<void> {
    this.#targets.add(await this.targetsOf(files));
  }

  /** Whether the batch has made this file, or it lies where another's result belongs. */
  async isResult(file: FoundFile): Promise<boolean> {
    if (isTemporary(file.rel) || (!this.#notMade.has(file) && (await this.#wasMade(file)))) return true;
    const { spec } = this.#maker;
    const path = inputOf(spec, file.rel);
    if ((await this.#findOtherFor(path, file.rel, ['taken', 'filtered'])) === undefined) return false;
    // a.jpg is no result of a.png just because both would become a.jpg. That is a clash.
    return !(await this.#isResultOf(file.rel, path)) && !(await isMissing(path));
  }

  /** For a done file. One of an earlier command waits for a redo, for as long as one of its results is there. */
  async hasGone(rel: string, hadPresentCommand: boolean): Promise<boolean> {
    const path = findResultOf(this.#maker.spec, rel);
    if (path === undefined || !(await isMissing(path))) return false;
    if (!hadPresentCommand)
      for (const made of this.#made('rel', rel)) if (!(await isMissing(made.path))) return false;
    return !this.#drive || !(await isAway(this.#drive));
  }

  /** Whether the file may run. What appears at its result's path later is left to the guard in its job. */
  async judge(rel: string): Promise<ResultVerdict> {
    const { spec } = this.#maker;
    let result: string;
    try {
      result = resultOf(spec, rel);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { refusal: { code: 'result-invalid', result: describeError(error) } };
    }
    const [made] = this.#made('path', result);
    // A file that has its result keeps it, and only the newcomer is refused.
    const other = made?.rel === rel ? undefined : await this.#findRival(rel, result, made);
    if (other !== undefined) return { refusal: { code: 'result-shared', result, other } };

    // A failed look for each of 100,000 results would double the time of a first scan.
    if (!made && this.#names.wasAbsent(dirname(result))) return {};
    const found = await unlessUnreadable(lstatPath(result, BRIEFLY));
    if (found?.type === 'folder') return { refusal: { code: 'result-is-folder', result } };
    if (!found || spec.overwrite) return {};
    const isInput = await this.#names.areOne(result, inputOf(spec, rel));
    // A copy that keeps its time has the stamp of its input, so a stamp says nothing here.
    if (isInput && this.#inputs.areFiles) return { refusal: { code: 'result-is-input', result } };
    const stamp = stampOf(found);
    const isSame = (each: MadeResult): boolean => isUnchanged(each.stamp, stamp);
    if (made?.rel === rel && isSame(made)) return {};
    const wasMoved = found.ino !== 0 && this.#made('stamp', stamp).length > 0;
    if (wasMoved || [...this.#made('rel', rel), ...(made ? [made] : [])].some(isSame))
      return { own: { path: result, rel, stamp } };
    return {
      refusal: { code: made ? 'result-changed' : isInput ? 'result-is-input' : 'result-exists', result },
    };
  }

  async #realFolders(): Promise<[folder: string, results: string]> {
    const real = async (path: string): Promise<string> => (await this.#names.ofFolder(path)).normalize('NFC');
    return [await real(this.#maker.spec.folder), await real(this.#folder)];
  }

  #made(column: keyof MadeResult, value: string): MadeResult[] {
    return findMade(this.#context, this.#maker, column, value);
  }

  async #wasMade({ rel, stats }: FoundFile): Promise<boolean> {
    const { id, spec } = this.#maker;
    const stamp = stampOf(stats);
    const [made] = this.#made('path', inputOf(spec, rel));
    // A result that was retouched is still one. Another file in the place of one whose input has gone is not.
    if (made && made.rel !== rel && (isUnchanged(made.stamp, stamp) || (await this.#inputs.find(made.rel))))
      return true;
    // A result that was moved keeps its inode. So does an input that its command linked or moved to the result.
    if (!this.#inputs.areFiles || !stats.ino || stats.nlink > 1) return false;
    const isKnownInput = (each: string): boolean =>
      id !== undefined && findFile(this.#context, id, each)?.stamp === stamp;
    return this.#made('stamp', stamp).some((each) => each.rel !== rel && !isKnownInput(each.rel));
  }

  async #isResultOf(rel: string, path: string): Promise<boolean> {
    const result = findResultOf(this.#maker.spec, rel);
    return result !== undefined && this.#names.areOne(result, path);
  }

  async #findRival(rel: string, result: string, made: MadeResult | undefined): Promise<string | undefined> {
    if (made && (await this.#isResultOf(made.rel, result)) && (await this.#inputs.find(made.rel)))
      return made.rel;
    return this.#findOtherFor(result, rel, ['taken']);
  }

  /** An input other than `rel` whose result is at this path. */
  async #findOtherFor(
    path: string,
    rel: string,
    counted: ('taken' | 'filtered')[],
  ): Promise<string | undefined> {
    for (const other of this.#targets.listOthers(foldName(await this.#names.of(path)), rel)) {
      if (!(await this.#isResultOf(other, path))) continue;
      // A file can go at any time. A list changes only with a new scan, which finds the targets anew.
      const found = this.#inputs.areFiles ? await this.#inputs.find(other) : 'taken';
      if (found && counted.includes(found)) return other;
    }
    return undefined;
  }
}
