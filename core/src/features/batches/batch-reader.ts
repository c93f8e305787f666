import { isList, itemNoun, toIso, type Batch } from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import { IS_PAUSED_BY_USER } from '../../queue/gate.ts';
import { asToldByOwner } from '../../queue/marks.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { tallyBatchJobs } from '../../queue/store/tally.ts';
import { countToRedo } from './commands.ts';
import { findLatestList } from './lists/store.ts';
import { haltOf } from './halt.ts';
import { summariseList } from './lists/warnings.ts';
import { presentPasses } from './pass-reader.ts';
import { measureProgress } from './progress.ts';
import { countRefusedWithoutJob } from './refused-count.ts';
import { resultsFolderOf } from './result-paths.ts';
import { findAwaitedFiles, findHungMount, waitForMount } from './scan-waits.ts';
import { countRefusals, readProblems, type BatchRow } from './store.ts';
import { tallyBatch } from './tally.ts';
import { describeBatchWarning } from './warning.ts';

const PENDING = `SELECT id AS value FROM jobs INDEXED BY jobs_by_batch WHERE batch = :name AND state = 'pending'`;
// A job that is paused by hand says nothing of why the others wait, and holds the batch up only once no other runs.
const ANY_PENDING_JOB = `${PENDING} AND NOT ${IS_PAUSED_BY_USER} UNION ALL ${PENDING} AND :running = 0 LIMIT 1`;

/** What the batch's runs are paused for, if all of them are. */
function findPause({ runner }: Runtime, { name, running }: BatchRow): Wait | null {
  const paused = runner.runs.filter((run) => run.paused && run.claim.batch === name);
  const [first] = paused;
  return first && paused.length >= running ? asToldByOwner(first.pausedFor, first.claim.jobId) : null;
}

export function presentBatch(runtime: Runtime, row: BatchRow): Batch {
  const { context } = runtime;
  const { catalog } = context;
  const { id, name, spec, taken, warning } = row;
  const pendingId = catalog.number(ANY_PENDING_JOB, { name, running: row.running });
  const list = isList(spec) && findLatestList(context, id);
  const tally = tallyBatch(context, row);
  const waitsForFolder =
    tally.health === 'folder-missing' && tally.state !== 'paused' && tally.state !== 'finished';
  const ofJobs =
    pendingId === null
      ? null
      : asToldByOwner(explainWait(runtime)(requireJob(context, pendingId)), pendingId);
  const found: Wait | null = waitsForFolder
    ? { reason: 'need', words: `${spec.folder} to be there` }
    : ofJobs;
  const hungMount = findHungMount(context, row);
  const told = (row.running > 0 && found?.reason === 'slot' ? null : found) ?? findPause(runtime, row);
  const wait = hungMount === null ? (told ?? findAwaitedFiles(context, row)) : waitForMount(hungMount);
  const passes = presentPasses(context, id, itemNoun(spec));
  return {
    id,
    name,
    ...tally,
    tally: tallyBatchJobs(context, name, tally.counts),
    totalWithRefused: tally.total + (tally.problemCount > 0 ? countRefusedWithoutJob(context, row) : 0),
    redoing: tally.earlier > 0 && passes.openPass ? countToRedo(context, id) : 0,
    ...passes,
    folder: spec.folder,
    list: list ? summariseList(spec, list) : null,
    queue: row.queue,
    spec,
    taken,
    moved: row.moved,
    hungMount,
    ...measureProgress(runtime, row, ofJobs),
    waitingFor: wait?.words ?? null,
    waitReason: wait?.reason ?? null,
    warning: warning && describeBatchWarning(warning, row.failed > 0),
    halt: haltOf(row),
    problems: readProblems(context, id).problems,
    resultsFolder: resultsFolderOf(spec),
    ...countRefusals(context, row),
    source: row.source,
    takenOut: row.takenOut === 1,
    scanned: row.pass > 0,
    createdAt: toIso(row.createdAt),
  };
}
