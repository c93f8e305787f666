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

export function warnOfForeignPlaceholders(command: Command, noun: ItemNoun = 'file'): string[] {
  const braced = listBraced(command);
  const ofParallel = braced.filter((text) => OF_PARALLEL.has(text));
  const { message, hint } = describeParallel(ofParallel, noun);
  return [
    ...(ofParallel.length > 0 ? [`${message} ${hint}`] : []),
    ...braced
      .filter((text) => LOOKS_LIKE_ONE.test(text) && !OWN.test(text))
      .map((text) => `${text} stays as it is. ${LISTED}`),
  ];
}
