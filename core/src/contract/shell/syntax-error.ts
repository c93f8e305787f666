import type { LineMessage } from '../protocol/schemas.ts';
import { findUnpaired } from './line-structure.ts';
import { codeOfLine, findUnclosed } from './shell-line.ts';

/** Rare syntax whose parts the scanner cannot pair. A line that has any gets no error. */
const BEYOND_SCANNER = [
  /\$'[^']*\\'/, // $'it\'s'
  /\$\{[^}]{0,200}(?:[()'"`]|\s#)/, // ${name#(}
  /[@?*+!]\(/, // @(a|b)
  /\]\][ \t]+(?:then|do|fi|done|\})/, // if [[ a ]] then
  /\b(?:for|select)\b[^\n]{0,200}[;)\n]\s{0,80}\{\s/, // for a in b; { c; }
  /\{[$`]/, // {$a,b}
  /\bcoproc\b/,
];

const NAMES: Record<string, string> = { "'": "The quote '", '"': 'The quote "', '`': 'The backquote `' };

/** The number, from 1, of the line that an offset is in. */
export const lineAt = (text: string, at: number): number => text.slice(0, at).split('\n').length;

/**
 * The first reason why sh and bash would refuse a line, at the place to mend it: an open quote is reported where it
 * opens. It misses some errors, so as to report none that is not one.
 */
export function findShellSyntaxError(text: string): LineMessage | null {
  if (BEYOND_SCANNER.some((pattern) => pattern.test(text))) return null;
  const say = (at: number, message: string): LineMessage => ({ line: lineAt(text, at), message });
  const open = findUnclosed(text);
  if (open) {
    const isQuote = open.opener in NAMES;
    const fix =
      open.opener === "'" ? " Close it, or write \\' for an apostrophe." : isQuote ? '' : ' Add a ).';
    return say(open.at, `${NAMES[open.opener] ?? `The bracket ${open.opener}`} is never closed.${fix}`);
  }
  const code = codeOfLine(text);
  const unpaired = findUnpaired(code);
  if (unpaired) {
    const { at, word, lacks } = unpaired;
    if (lacks === undefined) return say(at, `This "${word}" closes nothing.`);
    return say(
      at,
      `This "${word}" has no "${lacks}"${lacks === 'in' ? '' : ', which must follow a ; or start a line'}.`,
    );
  }
  const last = /(?:&&|\|\|?)$/.exec(code.trimEnd());
  return last && say(last.index, `No command follows the last ${last[0]}.`);
}
