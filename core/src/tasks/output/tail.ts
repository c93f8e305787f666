import { stripVTControlCharacters } from 'node:util';
import { readOutput } from './output-reader.ts';
import type { RunFiles } from './run-files.ts';

const READ_BYTES = 64_000;
const TAIL_LINES = 10;
const LINE_LENGTH = 300;

/** Without escape codes, and without control characters other than tabs and line ends. */
export function plainText(text: string): string {
  // Node's function misses a window title or a link that contains a space.
  // oxlint-disable-next-line no-control-regex
  const untitled = text.replace(/\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)/g, '');
  return stripVTControlCharacters(untitled).replace(/[^\P{Cc}\t\r\n]/gu, '');
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The last lines that say something: of a progress bar only its last frame, and of equal lines in a row only one. */
export function tailOf(output: string): string {
  const lines = plainText(output)
    .split('\n')
    .map((line) => (line.split('\r').findLast((frame) => frame.trim() !== '') ?? '').trimEnd())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .filter((line, index, all) => line !== all[index - 1]);
  return lines
    .slice(-TAIL_LINES)
    .map((line) => clip(line, LINE_LENGTH))
    .join('\n');
}

/** The tail of a run that has ended. Its secrets were masked when the output was stored. */
export function readTail(files: RunFiles, run: { id: number; outputBytes: number }): string {
  let text = '';
  // A run that was lost has more output than was counted.
  for (let offset = Math.max(0, run.outputBytes - READ_BYTES), more = true; more;) {
    const slice = readOutput(files, run.id, offset, true);
    text = (text + slice.text).slice(-READ_BYTES);
    ({ nextOffset: offset, more } = slice);
  }
  return tailOf(text.toWellFormed());
}
