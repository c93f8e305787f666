import { setImmediate as nextTurn } from 'node:timers/promises';
import type { z } from 'zod';
import {
  LIMITS,
  MAX_READ_BYTES,
  type MatchingLine,
  type MatchingRun,
  type methods,
  type SearchCoverage,
  type SearchPage,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findJobIds } from '../../queue/store/job-search.ts';
import { hasOutput, readOutput } from '../../tasks/output/output-reader.ts';
import type { RunFiles } from '../../tasks/output/run-files.ts';
import { LineFinder } from './line-finder.ts';
import { findRunFacts, listRuns, readKeptTail, type SearchedRun } from './store.ts';

type Query = z.output<(typeof methods)['output.search']['input']>;

// Work is counted in bytes of output. Opening a run's file, or passing over a row, costs about as much as these.
const RUN_WORK = 16_000;
const ROW_WORK = 1000;
/** After this much, other work gets a turn. */
const WORK_PER_TURN = 250_000;
/** After this much a call ends with its run, so that a client shows results as they come and can give up. */
const WORK_PER_CALL = 32_000_000;
const JOBS_PER_READ = 500;

/** A place in a run: the chunk at `offset` starts within `line`, and the lines up to `doneLine` have been given. */
type RunPlace = [offset: number, line: number, doneLine: number];
/** A search goes on with this job's runs up to this id, and then with older jobs. */
type Cursor = [jobId: number, runId: number, ...RunPlace];

interface Findings extends Pick<MatchingRun, 'lines' | 'moreLines'> {
  /** The offset that was reached. */
  end: number;
  stoppedAt?: RunPlace;
}

const RUN_START: RunPlace = [0, 1, 0];
const NEWEST = Number.MAX_SAFE_INTEGER - 1;

class OutputSearch {
  readonly items: MatchingRun[] = [];
  readonly searched: SearchCoverage = { runs: 0, removed: 0, cut: 0 };
  readonly #context: QueueContext;
  readonly #files: RunFiles;
  readonly #query: Query;
  #linesLeft: number;
  #work = 0;
  #turnEndsAt = WORK_PER_TURN;

  constructor(context: QueueContext, files: RunFiles, query: Query) {
    this.#context = context;
    this.#files = files;
    this.#query = query;
    this.#linesLeft = query.limit;
  }

  /** Returns where to go on, or null once every run is searched. */
  async searchFrom([firstJobId, firstRunId, ...place]: Cursor): Promise<Cursor | null> {
    const { queue, states, schedule, batch, since } = this.#query;
    for (let upToId = firstJobId; ;) {
      const ids = await findJobIds(this.#context, { queue, states, schedule, batch, upToId }, JOBS_PER_READ);
      for (const run of listRuns(this.#context, ids, since === undefined ? null : Date.parse(since))) {
        if (run.jobId === firstJobId && run.id > firstRunId) continue;
        const from = run.id === firstRunId ? place : RUN_START;
        const stoppedAt = this.#work >= WORK_PER_CALL ? from : await this.#searchRun(run, from);
        if (stoppedAt) return [run.jobId, run.id, ...stoppedAt];
      }
      if (ids.length < JOBS_PER_READ) return null;
      upToId = Math.min(...ids) - 1;
      await this.#spend(ids.length * ROW_WORK);
      if (this.#work >= WORK_PER_CALL) return [upToId, NEWEST, ...RUN_START];
    }
  }

  /** If the page has no room for one of the run's matching lines, returns the place from which to go on. */
  async #searchRun(run: SearchedRun, from: RunPlace): Promise<RunPlace | null> {
    // A run that is open or was lost, or whose hook wrote later, has more output than was counted.
    const isKept = hasOutput(this.#files, run.id);
    const hadOutput = isKept || run.outputBytes > 0;
    await this.#spend(hadOutput ? RUN_WORK : ROW_WORK);
    if (!hadOutput) return null;

    const { stoppedAt, end, ...found } = await this.#findLines(run.id, isKept, from);
    const facts = found.lines.length > 0 && findRunFacts(this.#context, run.id);
    if (facts) this.items.push({ ...facts, ...found });
    if (stoppedAt) return stoppedAt;
    this.searched.runs += 1;
    if (!isKept) this.searched.removed += 1;
    else if (end > LIMITS.runOutputBytes) this.searched.cut += 1;
    return null;
  }

  async #findLines(runId: number, isKept: boolean, from: RunPlace): Promise<Findings> {
    const { text, perRun } = this.#query;
    const [firstOffset, firstLine, doneLine] = from;
    const finder = new LineFinder(text, firstLine, doneLine);
    const lines: MatchingLine[] = [];
    let [offset, readBytes, moreLines, lastGiven] = [firstOffset, 0, 0, from];
    for (let more = true; more;) {
      const startsInLine = finder.line;
      const chunk = isKept
        ? readOutput(this.#files, runId, offset, true)
        : { text: readKeptTail(this.#context, runId), cutBytes: 0, nextOffset: offset, more: false };
      const bytes = chunk.nextOffset - offset - chunk.cutBytes;
      readBytes += bytes;
      more = chunk.more && readBytes < MAX_READ_BYTES;
      for (const { line, excerpt } of finder.push(chunk, !more)) {
        if (lines.length === perRun) {
          moreLines += 1;
          continue;
        }
        // `perRun` counts from the start of a run, so with it a run is never divided between pages.
        if (this.#linesLeft <= 0 && (perRun === undefined || lines.length === 0))
          return { lines, moreLines, end: offset, stoppedAt: lastGiven };
        lines.push({ line: isKept ? line : null, text: excerpt() });
        this.#linesLeft -= 1;
        lastGiven = [offset, startsInLine, line];
      }
      offset = chunk.nextOffset;
      await this.#spend(bytes);
    }
    return { lines, moreLines, end: offset };
  }

  async #spend(work: number): Promise<void> {
    this.#work += work;
    if (this.#work < this.#turnEndsAt) return;
    this.#turnEndsAt = this.#work + WORK_PER_TURN;
    await nextTurn();
  }
}

/** One page of a search. */
export async function searchOutput(
  context: QueueContext,
  files: RunFiles,
  query: Query,
): Promise<SearchPage> {
  const search = new OutputSearch(context, files, query);
  const from = (query.cursor?.split('.').map(Number) ?? [NEWEST, NEWEST, ...RUN_START]) as Cursor;
  const next = await search.searchFrom(from);
  return { items: search.items, searched: search.searched, next: next && next.join('.') };
}
