import { isTrailer, statesError } from './error-lines.ts';
import type { HookName, Job, JobDetail, Run, RunOutcome } from './models.ts';

// A reason holds no output, since it also goes to channels that are sent none. The line that explains it is picked from
// the tail when the two are shown, by the sentences that this file words.

export const NOT_FRESH = {
  missing: 'does not exist',
  empty: 'is empty',
  stale: 'was not written during the run',
  'stale-folder': 'has no file that was written during the run and is not empty',
};

export const describeUnwantedText = (text: string): string => `Its output has "${text}", which it must not`;
export const describeAbsentText = (text: string): string => `Its output lacks "${text}"`;
export const describeHookFailure = (name: HookName, { reason }: { reason?: string | undefined }): string =>
  `Its ${name} hook failed: ${reason}`;

const UNWANTED_TEXT = /Its output has "(.{1,60}?)(?:", which it must not|$|(?<=".{60}))/m;
const NOT_BY_OUTPUT = new RegExp(
  `Its output lacks "|Lull could not check that | (${Object.values(NOT_FRESH).join('|')})(\\. |$)`,
);
const LATER_HOOK = '(finally|on-success|on-failure)';
const HOOK_SENTENCE = new RegExp(`(?:^|\\. )(?=Its ${LATER_HOOK} hook failed: )`);
const HOOK_HEADING = new RegExp(`(?:^|\\n)\\[lull: ${LATER_HOOK}\\]\\n`);

/** Adds the last lines of a hook that failed after the run, under the heading that they have in the output. */
export function withHookLines(tail: string | null | undefined, name: HookName, lines: string): string {
  return `${tail ? `${tail}\n` : ''}[lull: ${name}]\n${lines}`;
}

/** Splits a text at a pattern that captures a hook's name. */
function splitAtHooks(text: string, pattern: RegExp): { own: string; hooks: Map<string, string> } {
  const [own = '', ...rest] = text.split(pattern);
  const hooks = new Map<string, string>();
  for (let at = 0; at < rest.length; at += 2) hooks.set(rest[at] ?? '', rest[at + 1] ?? '');
  return { own, hooks };
}

/** Whether this line of a run's output begins the part that a hook wrote after the run. */
export const isLaterHookHeading = (line: string): boolean => HOOK_HEADING.test(`${line}\n`);

/** The line that stands for a run's own part of a tail: the last that states an error, or else the last. */
export function lastTellingLine(tail: string | null | undefined): string | null {
  const { own } = splitAtHooks(tail ?? '', HOOK_HEADING);
  const lines = own.split('\n').filter((line) => !isTrailer(line));
  return (lines.findLast(statesError) ?? lines.at(-1))?.trim() || null;
}

function lineFor(reason: string, tail: string): string | null | undefined {
  const unwanted = UNWANTED_TEXT.exec(reason)?.[1];
  if (unwanted !== undefined)
    return tail
      .split('\n')
      .find((line) => line.includes(unwanted.trim()))
      ?.trim();
  return NOT_BY_OUTPUT.test(reason) && !reason.includes('Its check "') ? null : lastTellingLine(tail);
}

function quote(reason: string, line: string | null | undefined): string {
  if (!line || reason.includes(line)) return reason;
  return reason ? `${reason.replace(/\.$/, '')} · ${line}` : line;
}

/** A reason with the line of output that explains it, as in "Exit code 12 · Fatal: wrong password". A hook has its own. */
export function describeEnding({ reason, tail }: { reason: string | null; tail?: string | null }): string {
  const said = splitAtHooks(reason ?? '', HOOK_SENTENCE);
  const printed = splitAtHooks(tail ?? '', HOOK_HEADING);
  // A match of no length at the start does not split, so a reason that begins with a hook is told apart here.
  const first = HOOK_SENTENCE.exec(said.own)?.[1];
  const ofHook = (name: string, sentence: string): string =>
    quote(sentence, lastTellingLine(printed.hooks.get(name)));
  return [
    first ? ofHook(first, said.own) : quote(said.own, lineFor(said.own, printed.own)),
    ...[...said.hooks].map(([name, sentence]) => ofHook(name, sentence)),
  ].reduce((text, sentence) => `${text.replace(/\.$/, '')}. ${sentence}`);
}

/** The first line that `describeEnding` quotes. `byHook` says that a hook wrote it after the run. */
export function findTellingLine(ending: {
  reason: string | null;
  tail: string | null;
}): { text: string; byHook: boolean } | null {
  const { own } = splitAtHooks(ending.reason ?? '', HOOK_SENTENCE);
  const printed = splitAtHooks(ending.tail ?? '', HOOK_HEADING);
  const hook = HOOK_SENTENCE.exec(own)?.[1];
  const text = hook ? lastTellingLine(printed.hooks.get(hook)) : lineFor(own, printed.own);
  return text ? { text, byHook: hook !== undefined } : null;
}

const FAILURES: (RunOutcome | null)[] = ['failed', 'retried', 'abandoned'];

export const hasFailed = ({ outcome }: Pick<Run, 'outcome'>): boolean => FAILURES.includes(outcome);

/** Why a run ended as it did. Only a failure is explained by its output. */
export function describeRunEnding(run: Pick<Run, 'outcome' | 'reason' | 'tail'>): string {
  return describeEnding({ reason: run.reason, tail: hasFailed(run) ? run.tail : null });
}

/** A job's journal as it is shown: the note on a run's failure has the line that explains it. */
export function explainJournal({ journal, runs }: Pick<JobDetail, 'journal' | 'runs'>): JobDetail['journal'] {
  const byEnd = new Map(runs.map((run) => [`${run.outcome} ${run.endedAt}`, run]));
  return journal.map((entry) => {
    const run = byEnd.get(`${entry.event} ${entry.at}`);
    return run?.reason && run.reason === entry.note ? { ...entry, note: describeRunEnding(run) } : entry;
  });
}

type Ended = Pick<Job, 'state' | 'result' | 'reason' | 'tail' | 'exitCode'>;

/** What of a job's tail can explain its reason. After exit code 0 and a success, only a failed hook's lines can. */
export function explainingTail({ state, result, exitCode, tail }: Ended): string | null {
  if (state === 'failed' || (state === 'succeeded' && result !== 'ok' && exitCode)) return tail;
  const start = tail?.search(HOOK_HEADING) ?? -1;
  return start < 0 ? null : (tail?.slice(start).trimStart() ?? null);
}

/** Why a job ended as it did. */
export function describeReason(job: Ended): string {
  return describeEnding({ reason: job.reason, tail: explainingTail(job) });
}
