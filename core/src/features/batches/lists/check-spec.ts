import {
  BATCH_SETTINGS,
  isList,
  LIST_SETTINGS,
  listOptions,
  LullError,
  STORED_LINES,
  withoutUndefined,
  type BatchSpec,
} from '../../../contract/index.ts';
import { resolveFile } from '../../../readers/paths.ts';
import { refuseUnfilledInList } from '../../../tasks/command/foreign-placeholders.ts';
import { namesTheLine } from '../../../tasks/command/placeholders.ts';
import { requestNamesTheLine } from '../../../tasks/http/line-request.ts';

const FOR_BOTH = ['again', 'overwrite', 'haltAfter'];

const isGiven = (value: unknown): boolean => [value ?? false].flat().some((each) => each !== false);

/** The first setting that only the other kind of batch has. */
export function findMisplacedSetting(spec: BatchSpec): { key: string; error: LullError } | undefined {
  const misplaced = listOptions(BATCH_SETTINGS).find(
    ({ field }) =>
      isGiven(spec[field]) && !FOR_BOTH.includes(field) && field in LIST_SETTINGS !== isList(spec),
  );
  if (!misplaced) return undefined;
  const { key, field } = misplaced;
  const [message, hint] = !isList(spec)
    ? [`Only a list has "${key}", which says how its lines are split.`, 'Give a list in place of the folder.']
    : field === 'watch'
      ? [
          'A list cannot be watched: it is read once in each pass.',
          'To read its file again, put the batch on a schedule.',
        ]
      : [
          `A list has no "${key}", which goes by the files of a folder. A line is only text.`,
          'Put in the list only the lines that are to run.',
        ];
  return { key, error: new LullError('invalid', message, hint) };
}

/** Looks at each text that placeholders work in. */
export function checkListPlaceholders({ colsep, job }: BatchSpec): void {
  const { command = '', http, out, before, expect } = job;
  const texts = [command, http?.url, http?.body, out, before, job.finally, expect].flat();
  refuseUnfilledInList(
    texts.filter((text) => text !== undefined),
    {
      hasColumns: colsep !== undefined,
      namesLine: http ? requestNamesTheLine(http, colsep) : namesTheLine(command, colsep),
    },
  );
}

/** A list has one folder, the one that its jobs run in, and a full path to its file. */
export function placeList(spec: BatchSpec): BatchSpec {
  const { from, folder, job } = spec;
  if (from === undefined) return spec;
  return {
    ...spec,
    from: from === STORED_LINES ? from : resolveFile(from),
    folder: job.cwd ?? folder,
    job: withoutUndefined({ ...job, cwd: undefined }),
  };
}

/** A line and a file of the same name would count as one. */
export function refuseOtherKind(name: string, stored: BatchSpec, given: BatchSpec): void {
  if (isList(stored) === isList(given)) return;
  const takes = isList(stored) ? 'the lines of a list' : `the files of ${stored.folder}`;
  throw new LullError(
    'conflict',
    `Batch "${name}" already exists, and takes ${takes}.`,
    'Pick another name.',
  );
}
