import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  writeSync,
} from 'node:fs';
import { pino } from 'pino';
import { LIMITS, type LogEntry, type LogLevel } from '../../contract/index.ts';
import { logFile, readNewestFirst, rotatedLogFile } from './reader.ts';

// The current file and the rotated one share the limit.
const FILE_BYTES = LIMITS.logBytes / 2;
// Without O_NONBLOCK, a pipe in the file's place could block the engine.
const FLAGS = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;
const NEWLINE = 0x0a;

export type NewEntry = Omit<LogEntry, 'id' | 'pid'>;

/**
 * Appends entries to the log as JSON lines, and rotates it. It never creates the data folder.
 *
 * pino's own file destination is not used: it does not rotate, buffers without limit on a full disk, and sleeps and
 * retries on a busy one.
 */
export class LogFile {
  readonly #home: string;
  readonly #logger = pino<LogLevel, true>(
    {
      customLevels: { info: 30, warning: 40, error: 50 },
      useOnlyCustomLevels: true,
      formatters: { level: (level) => ({ level }) },
      base: { pid: process.pid },
      timestamp: false,
    },
    { write: (line) => this.#write(line) },
  );
  #fd: number | null = null;
  #lastId = 0;
  /** The file's size after this process last wrote to it. Any other size means that `#lastId` is out of date. */
  #knownBytes: number | null = null;

  constructor(home: string) {
    this.#home = home;
  }

  /** Writes synchronously, so that a crash cannot lose the entry. Throws if the entry was not written in full. */
  append({ level, ...entry }: NewEntry): void {
    if (fstatSync(this.#open()).size !== this.#knownBytes)
      this.#lastId = readNewestFirst(this.#home).next().value?.id ?? this.#lastId;
    this.#logger[level]({ id: this.#lastId + 1, ...entry });
    this.#lastId += 1;
  }

  close(): void {
    const fd = this.#fd;
    this.#fd = this.#knownBytes = null;
    if (fd !== null) closeSync(fd);
  }

  /** Opens the file again if it was deleted or replaced. If the data folder was moved, the open file stays in use. */
  #open(): number {
    if (this.#fd !== null) {
      const found = statSync(logFile(this.#home), { throwIfNoEntry: false });
      const isCurrent = found?.ino === fstatSync(this.#fd).ino;
      if (isCurrent || !statSync(this.#home, { throwIfNoEntry: false })) return this.#fd;
    }
    this.close();
    return (this.#fd = openSync(logFile(this.#home), FLAGS, 0o600));
  }

  #write(line: string): void {
    // One more byte may be needed to end a torn line.
    if (fstatSync(this.#open()).size + Buffer.byteLength(line) + 1 > FILE_BYTES) {
      this.close();
      renameSync(logFile(this.#home), rotatedLogFile(this.#home));
    }
    const fd = this.#open();
    const { size } = fstatSync(fd);
    const lastByte = Buffer.of(NEWLINE);
    if (size > 0) readSync(fd, lastByte, 0, 1, size - 1);
    const bytes = Buffer.from(lastByte[0] === NEWLINE ? line : `\n${line}`);
    this.#knownBytes = size;
    this.#knownBytes += writeSync(fd, bytes);
    if (this.#knownBytes < size + bytes.length) throw new Error('The entry was written only in part.');
  }
}
