import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  codeOf,
  logEntry,
  logLevel,
  LullError,
  type LogEntry,
  type LogLevel,
  type Page,
} from '../../contract/index.ts';

export const logFile = (home: string): string => join(home, 'engine.log');
export const rotatedLogFile = (home: string): string => `${logFile(home)}.1`;

interface LogFilter {
  /** The least serious level to include. */
  level: LogLevel;
  since?: string | undefined;
}

export interface LogQuery extends LogFilter {
  cursor?: number | undefined;
  limit: number;
}

// JSON leaves these unescaped, and a terminal or a browser would act on them.
const UNESCAPED_CONTROLS = /[\x7f-\x9f\p{Bidi_Control}]/gu;

/** Empty if the file is missing or is not a regular file. Reading a pipe would block. */
export function readIfPresent(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return '';
    const message = `${file} cannot be read (${codeOf(error)}).`;
    throw new LullError('unavailable', message, 'Check that you own the data folder and all files in it.');
  }
}

function parseLine(line: string): LogEntry | undefined {
  try {
    return logEntry.parse(JSON.parse(line.replace(UNESCAPED_CONTROLS, '\uFFFD')));
  } catch {
    return undefined;
  }
}

/** Skips any line that is not an entry, such as one that a crash or a full disk cut short. */
export function* readNewestFirst(home: string): Generator<LogEntry, undefined> {
  const current = readIfPresent(logFile(home));
  const rotated = readIfPresent(rotatedLogFile(home));
  // After a rotation between the two reads, both have read the same file.
  const text = rotated.startsWith(current) ? rotated : `${rotated}\n${current}`;
  for (const line of text.split('\n').reverse()) {
    const entry = line && parseLine(line);
    if (entry) yield entry;
  }
}

export function matchesFilter(entry: LogEntry, { level, since }: LogFilter): boolean {
  const rank = (each: LogLevel): number => logLevel.options.indexOf(each);
  return rank(entry.level) >= rank(level) && (!since || Date.parse(entry.time) >= Date.parse(since));
}

/** Newest first. */
export function listLog(home: string, { cursor = Infinity, limit, ...filter }: LogQuery): Page<LogEntry> {
  const items: LogEntry[] = [];
  for (const entry of readNewestFirst(home)) {
    if (entry.id >= cursor || !matchesFilter(entry, filter)) continue;
    if (items.length === limit) return { items, next: items.at(-1)?.id ?? null };
    items.push(entry);
  }
  return { items, next: null };
}

/** The entries written after `last`, oldest first. If `last` is gone, as when the log was deleted, that is all of them. */
export function readAfter(home: string, last: LogEntry | undefined): LogEntry[] {
  const entries: LogEntry[] = [];
  for (const entry of readNewestFirst(home)) {
    if (entry.id === last?.id && entry.time === last.time) break;
    entries.push(entry);
  }
  return entries.reverse();
}
