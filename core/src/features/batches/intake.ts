import { isList, isUnfinished, type BatchSpec } from '../../contract/index.ts';
import { isUnchanged, stampOf } from '../../platform/file-stamp.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findFile, isDue } from './file-jobs.ts';
import { judgeFile } from './filters.ts';
import type { FolderChunk, FoundFile } from './listing.ts';
import { pathOf, type Matcher } from './matcher.ts';
import { findOrigin, staysDone, type RecordUpdate } from './moved-files.ts';
import type { ResultFindings } from './refusals.ts';
import { ResultIntake } from './result-intake.ts';
import type { ResultRules } from './result-rules.ts';
import type { BatchRow } from './store.ts';
import { UnfinishedFiles, type UnfinishedCode } from './unfinished-files.ts';

/** The pass for which files are sorted. A preview of a new batch has no `id`. */
export interface Pass {
  id: number | undefined;
  spec: BatchSpec;
  pass: number;
  again: boolean;
}

export function passOf({ id, spec, pass, againPass }: BatchRow): Pass {
  return { id, spec, pass, again: spec.again === true || againPass === pass };
}

export interface SortedChunk extends FolderChunk, ResultFindings {
  /** The files to give a job. */
  due: FoundFile[];
  /** The files that would be due, but cannot be taken yet. `running`: it was moved during its own run. */
  held: { file: FoundFile; code: UnfinishedCode | 'running' }[];
  updates: RecordUpdate[];
  /** The files that the filters leave out, which are not among `files`. One that is only too young passes at `until`. */
  filtered: { file: FoundFile; until: number | null }[];
}

/** How many of the chunk's files get no job because they were done under another path. */
export function countMoved({ updates, due }: SortedChunk): number {
  return updates.filter(({ from, to }) => to !== null && to !== from && !due.some(({ rel }) => rel === to))
    .length;
}

/** The one rule for taking a file, which a scan, a watch, a trial and a preview all go by. It changes no batch. */
export class Intake {
  readonly #context: QueueContext;
  readonly #matcher: Matcher;
  readonly #pass: Pass;
  readonly #unfinished: UnfinishedFiles;
  readonly #results: ResultIntake | undefined;

  constructor(context: QueueContext, matcher: Matcher, pass: Pass, rules: ResultRules | undefined) {
    this.#results = rules && new ResultIntake(context, pass, rules);
    this.#context = context;
    this.#matcher = matcher;
    this.#pass = pass;
    this.#unfinished = new UnfinishedFiles(context.now);
  }

  async sort(chunk: FolderChunk): Promise<SortedChunk> {
    const sorted: SortedChunk = {
      ...chunk,
      files: [],
      due: [],
      held: [],
      updates: [],
      filtered: [],
      refused: [],
      own: [],
    };
    const foundAt = this.#context.now();
    const noteHungMount = (error: unknown): void => {
      if (!(error instanceof HungMountError)) throw error;
      sorted.hungMount = error.mount;
    };
    try {
      if (this.#results) sorted.folders = await this.#results.prepare(chunk);
    } catch (error) {
      noteHungMount(error);
      return { ...sorted, folders: [] };
    }
    for (const file of chunk.files) await this.#sortFile(file, sorted, foundAt).catch(noteHungMount);
    return sorted;
  }

  async #sortFile(file: FoundFile, sorted: SortedChunk, foundAt: number): Promise<void> {
    const results = this.#results;
    if (results && !(await results.isInput(file, sorted))) return;
    // The record of a done file follows its moves even while a filter leaves it out.
    let needsRun = await this.#needsRun(file, sorted);
    if (!this.#passesFilters(file, needsRun, sorted)) return;
    if (results) {
      const recordAt = sorted.updates.findLast(({ to }) => to === file.rel)?.from ?? file.rel;
      const decision = await results.decide(file, { isDue: needsRun, recordAt }, sorted);
      if (decision === 'refused') return;
      needsRun = decision === 'due';
    }
    sorted.files.push(file);
    if (!needsRun) return;
    const path = pathOf(this.#matcher, file.rel);
    const code = !isList(this.#pass.spec) && (await this.#unfinished.check(path, file, foundAt));
    if (code) sorted.held.push({ file, code });
    else sorted.due.push(file);
  }

  #passesFilters(file: FoundFile, needsRun: boolean, { filtered, problems }: SortedChunk): boolean {
    const verdict = judgeFile(this.#pass.spec, file.stats, this.#context.now());
    if (verdict.type === 'passes') return true;
    if (verdict.type === 'future' && needsRun)
      problems.push({ path: pathOf(this.#matcher, file.rel), code: 'future' });
    else filtered.push({ file, until: verdict.type === 'too-young' && needsRun ? verdict.until : null });
    return false;
  }

  async #needsRun(file: FoundFile, { held, updates }: SortedChunk): Promise<boolean> {
    const { id, spec, pass, again } = this.#pass;
    if (id === undefined) return true;
    const [to, stamp] = [file.rel, stampOf(file.stats)];
    const known = findFile(this.#context, id, to);

    if (known && (isUnfinished(known.state) || isUnchanged(known.stamp, stamp))) {
      // A restored file has another inode, and an earlier release stored none. A later move is recognised by it.
      if (known.state === 'succeeded' && known.stamp !== stamp)
        updates.push({ from: to, to, state: known.state, oldStamp: known.stamp, stamp });
      return isDue(known, file, pass, again);
    }
    if (isList(spec)) return true;
    const origin = await findOrigin(this.#context, id, this.#matcher, file);
    // Two hard links can have one origin, which stands for only one of them.
    if (!origin || updates.some(({ from }) => from === origin.rel)) return true;
    if (origin.state === 'running') {
      held.push({ file, code: 'running' });
      return false;
    }
    const isDone = staysDone(spec, origin, to);
    updates.push({ from: origin.rel, to: isDone ? to : null, state: origin.state, oldStamp: stamp, stamp });
    return !isDone || isDue(findFile(this.#context, id, origin.rel), file, pass, again);
  }
}
