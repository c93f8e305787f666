import { MINUTE, toIso } from '../../contract/index.ts';
import type { NewEntry } from './log-file.ts';

const PERIOD_MS = 10 * MINUTE;
const WRITTEN_PER_SUBJECT = 3;
const SUBJECTS_PER_EVENT = 20;

/** The recent entries of one event about one subject. */
interface Series {
  event: string;
  startedAt: number;
  /** How many more are written in full. */
  allowance: number;
  held: { count: number; first: string; last: NewEntry } | null;
}

/** Counts the repeats of an event instead of writing each, so that one fault cannot push the rest out of the log. */
export class Repeats {
  readonly #series = new Map<string, Series>();

  /** Returns the entry to write now, or null if it is only counted. */
  admit(entry: NewEntry, subject: string, now: number): NewEntry | null {
    const hadRoom = this.#hasRoom(entry.event);
    const series = this.#find(entry.event, subject, now);
    if (series.allowance > 0) {
      series.allowance -= 1;
      const isLast = series.allowance === 0 || (hadRoom && !this.#hasRoom(entry.event));
      return isLast ? { ...entry, lastInFull: true } : entry;
    }
    series.held = {
      count: (series.held?.count ?? 0) + 1,
      first: series.held?.first ?? entry.time,
      last: entry,
    };
    return null;
  }

  /** Returns one entry for each series whose period has ended with repeats. With `all`, every period ends now. */
  takeSummaries(now: number, all = false): NewEntry[] {
    const summaries: NewEntry[] = [];
    for (const [key, series] of this.#series) {
      // The clock may have been set back.
      if (!all && Math.abs(now - series.startedAt) < PERIOD_MS) continue;
      if (series.held) {
        const { count, first, last } = series.held;
        summaries.push({ ...last, time: toIso(now), repeats: { count, first, last: last.time } });
      }
      // A fault that continues gets one entry for each period, and no new allowance.
      if (series.held && !all) this.#series.set(key, { ...series, startedAt: now, held: null });
      else this.#series.delete(key);
    }
    return summaries;
  }

  /** Whether the event can have a series for one more subject. */
  #hasRoom(event: string): boolean {
    return [...this.#series.values()].filter((each) => each.event === event).length < SUBJECTS_PER_EVENT;
  }

  #find(event: string, subject: string, now: number): Series {
    const own = `${event} ${subject}`;
    const hasOwn = this.#series.has(own) || this.#hasRoom(event);
    const key = hasOwn ? own : event;
    const allowance = hasOwn ? WRITTEN_PER_SUBJECT : 0;
    const series = this.#series.get(key) ?? { event, startedAt: now, allowance, held: null };
    this.#series.set(key, series);
    return series;
  }
}
