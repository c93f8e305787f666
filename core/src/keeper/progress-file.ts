import { closeSync, openSync, readSync, lstatSync } from 'node:fs';
import { tryOr, type Progress } from '../contract/index.ts';
import { maskText } from '../tasks/output/masker.ts';
import { clip, plainText } from '../tasks/output/tail.ts';
import { parseFfmpegProgress } from './ffmpeg-progress.ts';

/** Only the end is read, so a command may append for days. */
const READ_BYTES = 8192;
const START_BYTES = 64;
const NOTE_LENGTH = 200;

const NUMBER = String.raw`(\d{1,15}(?:\.\d+)?)`;
const REPORT = new RegExp(
  String.raw`^(?:${NUMBER}\s*(?:/|of)\s*${NUMBER}|(\d{1,3}(?:[.,]\d+)?)\s*%)(?:$|[\s:]+(.*))`,
  's',
);

/** Reads `3/10`, `3 of 10` or `42%`, each with or without a note. */
export function parseProgress(line: string): Progress | null {
  const match = REPORT.exec(line.trim());
  if (!match) return null;
  const [, done, total, percent, note] = match;
  const share: Progress =
    percent === undefined
      ? { done: Number(done), total: Number(total) }
      : { done: Number(percent.replace(',', '.')), total: 100, unit: 'percent' };
  return note ? { ...share, note: clip(note, NOTE_LENGTH) } : share;
}

const NOTHING = { start: '', end: '' };

function readEnds(path: string, size: number): typeof NOTHING {
  const fd = openSync(path, 'r');
  const read = (length: number, at: number): string => {
    const bytes = Buffer.alloc(length);
    return bytes.toString('utf8', 0, readSync(fd, bytes, 0, length, at));
  };
  try {
    const text = read(Math.min(size, READ_BYTES), Math.max(0, size - READ_BYTES));
    if (size <= READ_BYTES) return { start: text, end: text };
    // The first line may have lost its start, and with it the start of a secret.
    return { start: read(START_BYTES, 0), end: text.replace(/^[^\r\n]*/, '') };
  } finally {
    closeSync(fd);
  }
}

/** A command's `LULL_PROGRESS`. The last line that is a report counts, whether the command appends or overwrites. */
export class ProgressFile {
  latest: Progress | undefined;
  readonly #path: string;
  readonly #secrets: string[];
  #hasText = false;

  constructor(path: string, secrets: string[]) {
    this.#path = path;
    this.#secrets = secrets;
  }

  /** What to tell a user whose command wrote to the file, but never a report. */
  get problem(): string | null {
    return this.#hasText && !this.latest
      ? 'What it wrote to LULL_PROGRESS was not understood. Start a line with 3/10 or 42%'
      : null;
  }

  /** Returns whether `latest` has changed. */
  read(): boolean {
    const { start, end: text } = tryOr(() => {
      // Opening a named pipe would block, and so could following a link.
      const found = lstatSync(this.#path, { throwIfNoEntry: false });
      return found?.isFile() ? readEnds(this.#path, found.size) : NOTHING;
    }, NOTHING);
    if (text.trim() === '') return false;
    this.#hasText = true;
    // Without its byte order mark and control characters, the UTF-16 of Windows PowerShell reads as ASCII does.
    const lines = maskText(plainText(maskText(text, this.#secrets)), this.#secrets)
      .replace(/[\ufeff\ufffd]/g, '')
      .split(/[\r\n]/);
    const report = parseProgress(lines.findLast(parseProgress) ?? '') ?? parseFfmpegProgress(start, text);
    if (!report || JSON.stringify(report) === JSON.stringify(this.latest)) return false;
    this.latest = report;
    return true;
  }
}
