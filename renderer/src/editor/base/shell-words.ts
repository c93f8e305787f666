import type { ItemNoun } from '@lull/core/internal/contract';
import type { Words } from './editor-props.ts';

/** What a shell line is for, which decides the variables that it is given. */
export type ShellUse =
  'command' | 'check' | 'before' | 'finally' | 'onSuccess' | 'onFailure' | 'need' | 'notice';

/** What the job that has the line belongs to. */
export interface ShellOwner {
  of?: 'schedule' | 'workflow' | undefined;
  /** In a batch: what it has a job for. */
  items?: { noun: ItemNoun; hasColumns: boolean } | undefined;
}

const OF_FILES: Words = {
  '{}': 'the file',
  '{dir}': 'its folder',
  '{name}': 'its name',
  '{stem}': 'its name without the extension',
  '{ext}': 'its extension',
  '{rel}': 'its path within the chosen folder',
  '{reldir}': 'the folder of that path',
};

const OF_LINES: Words = {
  '{}': 'the line',
  '{name}': 'the last part of a path or address',
  '{stem}': 'that without its extension',
  '{ext}': 'its extension',
  '{dir}': 'what comes before it',
};

const OF_COLUMNS: Words = { '{1}': 'the first column', '{2}': 'the second, and so on' };
const OF_RESULTS: Words = { '{out}': 'where to write its result' };

const ofItems = ({ noun, hasColumns }: NonNullable<ShellOwner['items']>): Words =>
  noun === 'file' ? OF_FILES : { ...OF_LINES, ...(hasColumns && OF_COLUMNS) };

export function placeholdersOf(items: ShellOwner['items']): Words {
  return { ...(items && ofItems(items)), ...OF_RESULTS };
}

/** Each placeholder of an item is also a variable: `{stem}` is `$LULL_FILE_STEM`. */
function variablesOfItems(items: NonNullable<ShellOwner['items']>): Words {
  const nameOf = (placeholder: string): string =>
    ['$LULL', items.noun, placeholder.slice(1, -1)].filter(Boolean).join('_').toUpperCase();
  return Object.fromEntries(Object.entries(ofItems(items)).map(([word, meaning]) => [nameOf(word), meaning]));
}

const OF_JOBS: Words = {
  $LULL_JOB_ID: 'the job’s id',
  $LULL_ATTEMPT: '1 on the first run',
  $LULL_HOME: 'the data folder',
};
const OF_COMMANDS: Words = {
  $LULL_PROGRESS: 'a file to write 3/10 or 42% to',
  $LULL_CARRY: 'a file that is kept for the next run',
  $LULL_OUT: 'where to write its result',
  $LULL_OUT_FINAL: 'where the result will be put',
};
const OF_SCHEDULES: Words = { $LULL_SCHEDULED_FOR: 'the time it was due, in UTC' };
const OF_STEPS: Words = {
  $LULL_OUTPUT: 'a file to write the step’s result to',
  $LULL_STEPS: 'a file with the results of earlier steps',
};
const OF_ENDINGS: Words = {
  $LULL_RESULT: 'ok, warning, skipped, failed or cancelled',
  $LULL_EXIT_CODE: 'the command’s exit code',
  $LULL_TAIL: 'a file with the last lines of output',
};
const OF_NOTICES: Words = { $LULL_NOTICE_TITLE: 'the notice’s title', $LULL_NOTICE_BODY: 'its text' };

/** The placeholders and variables that a line can use. */
export function shellWordsOf(use: ShellUse, { of, items }: ShellOwner): Words {
  if (use === 'notice') return OF_NOTICES;
  if (use === 'need') return {};
  const isAfterJob = use === 'onSuccess' || use === 'onFailure';
  if (items && isAfterJob) return { $LULL_BATCH: 'the batch’s name', ...OF_ENDINGS };
  return {
    ...(items && { ...placeholdersOf(items), ...variablesOfItems(items) }),
    ...OF_JOBS,
    ...(of === 'schedule' && OF_SCHEDULES),
    ...(of === 'workflow' && { $LULL_WORKFLOW_ID: 'the workflow’s id' }),
    ...(use === 'command' && { ...OF_RESULTS, ...OF_COMMANDS, ...(of === 'workflow' && OF_STEPS) }),
    ...(use !== 'command' && use !== 'check' && { $LULL_HOOK: 'which hook this is' }),
    ...((isAfterJob || use === 'finally') && OF_ENDINGS),
  };
}
