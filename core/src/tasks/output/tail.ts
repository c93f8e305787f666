import { stripVTControlCharacters } from 'node:util';
import { tryOr } from '../../contract/index.ts';
import type { Ending } from '../../queue/outcome.ts';
import { maskText } from './masker.ts';
import { readOutput } from './output-reader.ts';
import type { RunFiles } from './run-files.ts';

/** How much of the end of an output a tail is taken from. */
export const TAIL_SOURCE_BYTES = 64_000;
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

/** Bytes that are not UTF-8 are decoded as U+FFFD. A message in another encoding has a few, and an archive is full of them. */
const isBinary = (line: string): boolean => line.split('\ufffd').length - 1 > line.length / 4;

/** The last lines that say something: of a progress bar only its last frame, and of equal lines in a row only one. */
export function tailOf(output: string): string {
  const lines = plainText(output)
    .split('\n')
    .map((line) => (line.split('\r').findLast((frame) => frame.trim() !== '') ?? '').trimEnd())
    .filter((line) => /[\p{L}\p{N}]/u.test(line) && !isBinary(line))
    .filter((line, index, all) => line !== all[index - 1]);
  return lines
    .slice(-TAIL_LINES)
    .map((line) => clip(line, LINE_LENGTH))
    .join('\n');
}

/** For output that was masked as it came. A colour code inside a secret hid it from that mask, and a tail has no such codes. */
export function maskedTailOf(output: string, secrets: string[]): string {
  return tailOf(secrets.length > 0 ? maskText(plainText(output), secrets) : output);
}

/** Puts an earlier line of the output at the start of a tail that lacks it. */
export function tailWithLine(tail: string, line: string): string {
  const [lines, shown] = [tail.split('\n'), tailOf(line)];
  return !shown || lines.includes(shown)
    ? tail
    : [shown, ...lines.slice(1 - TAIL_LINES)].join('\n').trimEnd();
}

/** The tail of a run that has ended. Its secrets were masked when the output was stored. */
export function readTail(files: RunFiles, run: { id: number; outputBytes: number }): string {
  let text = '';
  // A run that was lost has more output than was counted.
  for (let offset = Math.max(0, run.outputBytes - TAIL_SOURCE_BYTES), more = true; more;) {
    const slice = readOutput(files, run.id, offset, true);
    text = (text + slice.text).slice(-TAIL_SOURCE_BYTES);
    ({ nextOffset: offset, more } = slice);
  }
  return tailOf(text.toWellFormed());
}

/** Adds the tail from the stored output to an ending that has none: that of a lost run, or from an older keeper or worker. */
export function withStoredTail<Carry>(ending: Ending<Carry>, files: RunFiles, runId: number): Ending<Carry> {
  if (ending.tail !== undefined || ending.outputBytes === 0 || ending.type === 'unstarted') return ending;
  const tail = tryOr(() => readTail(files, { id: runId, outputBytes: ending.outputBytes ?? 0 }), '');
  return tail ? { ...ending, tail } : ending;
}
