import { codeOfLine } from '../../contract/index.ts';
import type { SpecCheck } from './check.ts';

/** Word processors and web pages put these in place of plain characters, or between them. */
const LOOKALIKES: [pattern: RegExp, name: string, fix: string][] = [
  [
    /[\u00A0\u2007\u202F]/,
    'a no-break space, which does not separate words',
    'Type a plain space in its place.',
  ],
  [/[\u00AD\u200B\u2060\uFEFF]/, 'an invisible character', 'Type that word again.'],
  [/(?<![^\s=])[\u2018\u201C]/, 'curly quotes, which quote nothing', `Write " or ' in their place.`],
  [
    /(?<!\S)[\u2013\u2014\u2212](?=[a-z-])/i,
    'a long dash, which starts no option',
    'Write - or -- in its place.',
  ],
];

/** Within quotes, and in the arguments of a list of words, only a dash before an option is suspect. */
export const lookalikes: SpecCheck = ({ command }) => {
  if (command === undefined) return [];
  const [program = '', ...args] = typeof command === 'string' ? [codeOfLine(command)] : command;
  const code = [program, ...args.filter((word) => /^[\u2013\u2014\u2212][\w=-]+$/.test(word))].join(' ');
  return LOOKALIKES.filter(([pattern]) => pattern.test(code)).map(
    ([, name, fix]) => `The command has ${name}. ${fix}`,
  );
};
