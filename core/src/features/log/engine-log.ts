import { plural, toIso, type LogEntry, type LogLevel } from '../../contract/index.ts';
import type { Clock } from '../../timers/clock.ts';
import { keyFile } from '../remote/shared-key.ts';
import { LogFile, type NewEntry } from './log-file.ts';
import { readIfPresent } from './reader.ts';
import { Repeats } from './repeats.ts';
import { scrubError, stringsIn } from './scrub.ts';

const MAX_UNWRITTEN = 200;
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASS/i;

/** What to record. The message and fields hold only Lull's own words, numbers, and the names of queues and the like. */
export interface LogEvent {
  level: LogLevel;
  event: string;
  message: string;
  fields?: Record<string, LogEntry['fields'][string] | null | undefined>;
  /** What the event is about, such as a schedule. Repeats are counted for each subject. */
  subject?: string;
  /** Its text is scrubbed and added to the message. */
  error?: unknown;
  /** The request that caused the error. It is never written: its strings are hidden in the error's text. */
  input?: unknown;
}

/** The engine's log. No method throws or waits, and it has no timer of its own. */
export class EngineLog {
  readonly #home: string;
  readonly #clock: Clock;
  readonly #env: NodeJS.ProcessEnv;
  readonly #file: LogFile;
  readonly #repeats = new Repeats();
  readonly #listeners = new Set<() => void>();
  /** Entries that the disk has not accepted yet. The earliest are kept, because they show how a fault began. */
  readonly #unwritten: NewEntry[] = [];
  #dropped = 0;

  constructor(home: string, clock: Clock, env: NodeJS.ProcessEnv) {
    this.#home = home;
    this.#clock = clock;
    this.#env = env;
    this.#file = new LogFile(home);
  }

  /** Calls the listener after entries are written. Returns the function that stops listening. */
  onWrite(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  record(event: LogEvent): void {
    ignoreErrors(() => {
      const now = this.#clock.now();
      const entry = this.#toEntry(event, now);
      const entries = this.#repeats.takeSummaries(now);
      const admitted = this.#repeats.admit(entry, event.subject ?? '', now);
      if (admitted) entries.push(admitted);
      if (entries.length > 0) this.#write(entries);
    });
  }

  /** Writes the counts of repeats that are due, and retries what the disk refused. With neither, it does no I/O. */
  writeDue(): void {
    this.#write(this.#repeats.takeSummaries(this.#clock.now()));
  }

  /** Writes every count of repeats, due or not. */
  flush(): void {
    this.#write(this.#repeats.takeSummaries(this.#clock.now(), true));
  }

  /** A later entry opens the file again. */
  close(): void {
    this.flush();
    ignoreErrors(() => this.#file.close());
  }

  #toEntry({ level, event, message, fields, input, ...rest }: LogEvent, now: number): NewEntry {
    const error = 'error' in rest ? scrubError(rest.error, [...this.#secrets(), ...stringsIn(input)]) : null;
    const given = Object.entries({ ...fields, code: error?.code }).flatMap(([name, value]) =>
      value === null || value === undefined ? [] : [[name, value] as const],
    );
    return {
      time: toIso(now),
      level,
      event,
      message: error ? `${message} ${error.text}` : message,
      fields: Object.fromEntries(given),
      ...(error?.stack && { stack: error.stack }),
    };
  }

  #secrets(): string[] {
    const secrets = Object.entries(this.#env).flatMap(([name, value]) =>
      value && SECRET_VARIABLE.test(name) ? [value] : [],
    );
    ignoreErrors(() => secrets.push(readIfPresent(keyFile(this.#home)).trim()));
    return secrets;
  }

  #write(entries: NewEntry[]): void {
    const unwritten = this.#unwritten;
    unwritten.push(...entries);
    const waiting = unwritten.length + this.#dropped;
    ignoreErrors(() => {
      for (; unwritten[0]; unwritten.shift()) this.#file.append(unwritten[0]);
      if (this.#dropped > 0)
        this.#file.append(this.#toEntry(entriesDropped(this.#dropped), this.#clock.now()));
      this.#dropped = 0;
    });
    this.#dropped += unwritten.splice(MAX_UNWRITTEN).length;
    if (unwritten.length + this.#dropped < waiting)
      for (const listener of this.#listeners) ignoreErrors(listener);
  }
}

function entriesDropped(count: number): LogEvent {
  const message = `The log could not be written for a while, and lost ${plural(count, 'entry', 'entries')}.`;
  return { level: 'warning', event: 'log.dropped', message, fields: { count } };
}

function ignoreErrors(work: () => unknown): void {
  try {
    work();
  } catch {
    // A fault of the log must not become a fault of the engine, and there is nowhere else to report it.
  }
}
