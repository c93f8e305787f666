import { describeRequest, formatCommand } from '../format/command.ts';
import { formatDuration, MINUTE, SECOND } from '../format/duration.ts';
import { formatCount, plural } from '../format/numbers.ts';
import type { FinalResult, JobDetail } from '../jobs/models.ts';
import { parsePayload } from '../jobs/spec.ts';
import { itemNoun, type ItemNoun } from './lists.ts';
import type { Batch, BatchHealth, BatchState } from './models.ts';
import type { PassHook } from './pass.ts';

const STATE_WORDS: Record<BatchState, string> = {
  scanning: 'Scanning',
  working: 'Working',
  watching: 'Watching',
  paused: 'Paused',
  cancelled: 'Cancelled',
  finished: 'Finished',
};

const ENDED_WORDS: Record<BatchHealth, string> = {
  'folder-missing': 'Folder missing',
  failed: 'Failed',
  incomplete: 'Incomplete',
  outdated: 'Command changed',
  ok: STATE_WORDS.finished,
};

type Shown = Pick<Batch, 'state' | 'health'> &
  Partial<Pick<Batch, 'scanned' | 'warned' | 'lastPass' | 'halt'>>;

/** What keeps a finished and healthy batch from being green. */
export function findBatchDoubt({
  state,
  health,
  scanned,
  warned,
  lastPass,
}: Shown): 'not-run' | 'warning' | null {
  if (state !== 'finished' || health !== 'ok') return null;
  if (warned || lastPass?.hook?.failure) return 'warning';
  return scanned === false ? 'not-run' : null;
}

const DOUBT_WORDS = { 'not-run': 'Not run yet', warning: 'Warning' };

/** A batch that has nothing left to run is called finished only if all its files are done with its present command. */
export function describeBatchState(batch: Shown): string {
  const { state, health } = batch;
  const doubt = findBatchDoubt(batch);
  if (doubt) return DOUBT_WORDS[doubt];
  if (batch.halt && health !== 'folder-missing') return 'Halted';
  return state === 'finished' || health === 'folder-missing' ? ENDED_WORDS[health] : STATE_WORDS[state];
}

export const PASS_RESULT_WORDS: Record<FinalResult, string> = {
  ok: 'Succeeded',
  warning: 'Warning',
  skipped: 'Skipped',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

type EndedPass = NonNullable<Batch['lastPass']>;

/** A failure decides a pass's result, and must not hide that the user cancelled the batch. */
export function describePassResult({ state }: Pick<Batch, 'state'>, { result, files }: EndedPass): string {
  return state === 'cancelled' && result === 'failed' && files.cancelled > 0
    ? 'Cancelled, with failures'
    : PASS_RESULT_WORDS[result];
}

/** For beside the batch's own counts, which differ from those of a pass that took only some of its files. */
export function describePassCounts({ totalWithRefused }: Batch, { reason, files }: EndedPass): string {
  const taken = Object.values(files).reduce((sum, each) => sum + each);
  if (taken === 0 || taken === totalWithRefused) return reason;
  return `In that pass, ${reason.charAt(0).toLowerCase()}${reason.slice(1)}`;
}

export const describePassHook = ({ name, failure }: PassHook): string => failure ?? `Its ${name} hook ran`;

/** What is amber about a batch: its files that warned, and the failed hook of its latest pass. */
export function listBatchWarnings({ warned, lastPass, spec }: Batch): string[] {
  const found = [lastPass?.hook?.failure, warned > 0 && `${plural(warned, itemNoun(spec))} warned`];
  return found.filter((each) => typeof each === 'string');
}

/** The file that declares a batch, or that one has stopped doing so. */
export function describeBatchSource({ source, takenOut, spec }: Batch): string | null {
  return (
    source ??
    (takenOut ? `None now: it was taken out, and keeps its record of done ${itemNoun(spec)}s` : null)
  );
}

/** The files that are done with the present command, such as `120 of 3,000`. */
export function formatBatchProgress({ done, totalWithRefused }: Batch): string {
  return `${formatCount(done)} of ${formatCount(totalWithRefused)}`;
}

/** For a job that is `replaced`. */
export const describeReplaced = (job: JobDetail): string =>
  `its ${parsePayload(job)?.line === undefined ? 'file' : 'line'} has a newer job, or has left the batch`;

/** What a batch does with each file or line. */
export const describeBatchAction = ({ command = '', http }: Batch['spec']['job']): string =>
  http ? describeRequest(http) : formatCommand(command);

/** What a retry did. */
export function describeBatchRetry({
  retried,
  gone,
  spec,
}: Batch & { retried: number; gone: number }): string {
  const noun = itemNoun(spec);
  const added = retried > 0 && `Added ${plural(retried, 'job')} for the ${noun}s that failed.`;
  const left =
    gone > 0 && `${plural(gone, 'failed file')} no longer existed. Another pass finds any that were renamed.`;
  return [added, left].filter(Boolean).join(' ') || `No ${noun} has failed.`;
}

export function describeEarlier(count: number, noun: ItemNoun): string {
  return `${plural(count, `${noun} was`, `${noun}s were`)} done with an earlier command`;
}

/** `formatBatchProgress` as a share, with what the running files have reported. Empty unless some work is left. */
export function formatBatchPercent({ counts, done, partlyDone, totalWithRefused }: Batch): string {
  if (counts.pending + counts.running === 0) return '';
  return `${Math.min(99, Math.floor((100 * (done + partlyDone)) / totalWithRefused))}%`;
}

/** No more exactly than an estimate deserves. */
function formatEstimate(ms: number): string {
  const stepMs = ms < MINUTE ? SECOND : ms < 5 * MINUTE ? 10 * SECOND : MINUTE;
  return formatDuration(Math.max(1, Math.round(ms / stepMs)) * stepMs);
}

function formatRate(perMinute: number): string {
  return perMinute >= 1
    ? `${formatCount(Math.round(perMinute))} a minute`
    : `${Number((perMinute * 60).toPrecision(2))} an hour`;
}

/** Such as `About 1h 8m left, 42 a minute`. While nothing runs, that is no promise of when it ends, and it says so. */
function formatBatchPace(batch: Batch): string {
  const { state, counts, pausedFiles, perMinute, leftMs } = batch;
  if (leftMs === null) return '';
  const time = `${state === 'scanning' ? 'At least' : 'About'} ${formatEstimate(leftMs)}`;
  const isStill = counts.running === pausedFiles;
  if (isStill || state === 'paused') return `${time} of work left`;
  return `${time} left${perMinute === null ? '' : `, ${formatRate(perMinute)}`}`;
}

/** What its unfinished files wait for, and how long they will take. Empty when there is nothing to say. */
export function describeBatchWork(batch: Batch, waitingFor = batch.waitingFor): string {
  const { pausedFiles, counts, tally } = batch;
  const isToldByWait = waitingFor !== null && pausedFiles === counts.running && pausedFiles === tally.paused;
  return [
    waitingFor &&
      (batch.waitReason === 'batch-paused' ? 'Waiting to be resumed' : `Waiting for ${waitingFor}`),
    formatBatchPace(batch),
    tally.paused > 0 && !isToldByWait && `${plural(tally.paused, itemNoun(batch.spec))} paused`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function describeRefused(count: number, noun: ItemNoun): string {
  return `${plural(count, `${noun} was`, `${noun}s were`)} refused, so that no result replaces another file.`;
}

/** As a pass counts them: a line that makes no job is refused too. */
export function countRefused(
  { problemCount, refused }: Pick<Batch, 'problemCount' | 'refused'>,
  noun: ItemNoun,
): number {
  return noun === 'line' ? problemCount : refused;
}
