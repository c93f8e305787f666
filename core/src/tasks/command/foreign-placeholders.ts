import { LullError, type CommandPayload, type ItemNoun } from '../../contract/index.ts';

type Command = CommandPayload['command'];

/** The placeholders of GNU parallel and fd, with Lull's. They would stay text, and give every file the same name. */
const OF_PARALLEL = new Map([
  ['{.}', '{dir}/{stem}'],
  ['{/}', '{name}'],
  ['{//}', '{dir}'],
  ['{/.}', '{stem}'],
]);

/** Text that other tools fill in, or that people guess. Unlike the above, it can also be meant as it is. */
const LOOKS_LIKE_ONE =
  /^\{(?:[#%]|\+[./]+|\d[./]+|\/?\.\.|file|filename|path|base|basename|dirname|ext|name|stem|dir|rel|reldir|extension|output)\}$/i;
const OWN = /^\{(?:name|stem|ext|dir|rel|reldir)\}$/;
const LISTED =
  "Lull's placeholders are {}, {dir}, {name}, {stem}, {ext}, {rel} and {reldir}, and {out} for a result.";

/** GNU parallel's other placeholders, each with Lull's way. A folder's batch may have them from an earlier release. */
const OTHERS_OF_PARALLEL: [RegExp, way: string][] = [
  [/^\{(?:0?#|##)\}$/, 'No number counts the jobs from 1, but $LULL_JOB_ID is unique.'],
  [/^\{0?%\}$/, 'Jobs have no slot number, but $LULL_JOB_ID is unique.'],
  [
    /^\{-?[1-9]\d?(?:\.|\/|\/\/|\/\.)\}$/,
    'Write {stem}, {name} or {dir} for a part of the whole line. A shell line can cut a column, as in ${LULL_LINE_1%.*}.',
  ],
  [/^\{-[1-9]\d?\}$/, 'Count columns from the left, as {1}, {2} and so on.'],
  [/^\{(?:\+(?:\/|\.{1,3})|\/?\.{2,3})\}$/, 'Write {dir}, {name}, {stem} or {ext}.'],
];

const wayFor = (text: string): string | undefined =>
  OTHERS_OF_PARALLEL.find(([form]) => form.test(text))?.[1];

const COLUMN = /(?<![${])\{[1-9]\d?\}/g;
/** What a regular expression repeats, and what no file's name is likely to end in. */
const AFTER_ATOM = /(?:[\])]|\\.)$/;
/** Here a regular expression would have nothing to repeat. */
const AT_START = /(?:^|[\s"'=/<>])$/;

/** The first `{1}` or the like that is not a count in a regular expression, as in `a{2}` and `[0-9]{1}`. */
function findColumn(texts: string[], namesItem: boolean): string | undefined {
  for (const text of texts)
    for (const { 0: found, index } of text.matchAll(COLUMN)) {
      const before = text.slice(Math.max(0, index - 2), index);
      if (!AFTER_ATOM.test(before) && (found === '{1}' || !namesItem || AT_START.test(before))) return found;
    }
  return undefined;
}

/** Leaves out the shell's `${…}`, and a template's `{{…}}`. */
function listBraced(command: Command): string[] {
  const found = [command].flat().flatMap((text) => text.match(/(?<![${])\{[^{}\s]{1,10}\}/g) ?? []);
  return [...new Set(found)];
}

function describeParallel(found: string[], noun: ItemNoun): { message: string; hint: string } {
  const advice = found.map((text) => `${OF_PARALLEL.get(text)} for ${text}`).join(', and ');
  return {
    message: `Lull does not fill in ${found.join(' or ')} as GNU parallel does, so every ${noun} would get the same text.`,
    hint: `Write ${advice}. ${LISTED}`,
  };
}

/** Refuses GNU parallel's placeholders, except those that the batch's stored command already has. */
export function refuseForeignPlaceholders(
  command: Command,
  stored: Command = [],
  noun: ItemNoun = 'file',
): void {
  const kept = listBraced(stored);
  const added = listBraced(command).filter((text) => OF_PARALLEL.has(text) && !kept.includes(text));
  if (added.length === 0) return;
  const { message, hint } = describeParallel(added, noun);
  throw new LullError('invalid', message, hint);
}

/** Refuses what would stay text in a list's job. `namesLine`: it has some placeholder that is filled in. */
export function refuseUnfilledInList(
  texts: string[],
  { hasColumns, namesLine }: { hasColumns: boolean; namesLine: boolean },
): void {
  const other = listBraced(texts).find(wayFor);
  if (other !== undefined)
    throw new LullError(
      'invalid',
      describeParallel([other], 'line').message,
      `${wayFor(other)} To pass the text itself, quote its inside in a shell line: {'${other.slice(1, -1)}'}`,
    );
  const column = hasColumns ? undefined : findColumn(texts, namesLine);
  if (column !== undefined)
    throw new LullError(
      'invalid',
      `${column} stands for a column, and this list has no column separator, so every line would get the same text.`,
      `Write {} for the whole line, or give the list a separator ("colsep"). To pass the text itself, write {${column}}.`,
    );
}

export function warnOfForeignPlaceholders(command: Command, noun: ItemNoun = 'file'): string[] {
  const braced = listBraced(command);
  const ofParallel = braced.filter((text) => OF_PARALLEL.has(text));
  const { message, hint } = describeParallel(ofParallel, noun);
  const column = noun === 'file' ? findColumn([command].flat(), true) : undefined;
  return [
    ...(ofParallel.length > 0 ? [`${message} ${hint}`] : []),
    ...(column ? [`${column} stays as it is, since only a list has columns. ${LISTED}`] : []),
    ...braced
      .filter((text) => LOOKS_LIKE_ONE.test(text) && !OWN.test(text))
      .map((text) => `${text} stays as it is. ${LISTED}`),
  ];
}
