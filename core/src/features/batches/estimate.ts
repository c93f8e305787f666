import { MINUTE, SECOND } from '../../contract/index.ts';

/** `bytes` is 0 where the size is not known. */
export interface EndedFile {
  endedAt: number;
  activeMs: number;
  bytes: number;
  /** False for a failure or a skip, which says little of how long the work takes. */
  didItsWork: boolean;
}

export interface RunningFile {
  activeMs: number;
  bytes: number;
  /** How much of its work it says that it has done, from 0 to 1. */
  share: number;
}

export interface Workload {
  /** The latest to end. */
  ended: EndedFile[];
  running: RunningFile[];
  waiting: number;
  /** The sizes of the waiting files, in their order. Null when there are too many to read. */
  waitingBytes: number[] | null;
  slots: number;
}

export interface Estimate {
  perMinute: number | null;
  leftMs: number | null;
}

/** What Lull itself may spend between the end of one run and the end of the next. */
const OVERHEAD_MS = 2 * SECOND;
const ENOUGH_BRIEF_RUNS = 10;
/** A report from the first moments of a run mostly measures the start of its program. */
const FIRST_REPORT_MS = 2 * SECOND;
/** The time of a smaller file does not follow its size. */
const LARGE_BYTES = 1_000_000;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]): number => sum(values) / values.length;

/**
 * The time from one end to the next, if the runs are so brief that starting and recording them counts. A gap longer
 * than any run is a wait.
 */
function measureBriefRuns(ended: EndedFile[]): number | null {
  if (ended.length < ENOUGH_BRIEF_RUNS) return null;
  const lengths = ended.map(({ activeMs }) => activeMs);
  if (mean(lengths) > OVERHEAD_MS) return null;
  const ends = ended.map(({ endedAt }) => endedAt).sort((a, b) => a - b);
  const longestMs = Math.max(...lengths) + OVERHEAD_MS;
  const gaps = ends
    .slice(1)
    .map((at, index) => at - (ends[index] ?? at))
    .filter((gap) => gap <= longestMs);
  return sum(gaps) > 0 ? mean(gaps) : null;
}

/** How long the whole run will take, if its own reports tell. */
function projectRun({ activeMs, share }: RunningFile): number | null {
  return share > 0 && activeMs >= FIRST_REPORT_MS ? activeMs / share : null;
}

/** When the last slot is free, if each waiting file takes the first slot that is. */
function fillSlots(busyMs: number[], waitingMs: number[], slots: number): number {
  // After the slots were lowered, the first runs to end give none to a waiting file.
  const freeAt = [...Array<number>(slots).fill(0), ...busyMs].sort((a, b) => a - b).slice(-slots);
  for (const ms of waitingMs) {
    const first = Math.min(...freeAt);
    freeAt[freeAt.indexOf(first)] = first + ms;
  }
  return Math.max(...freeAt);
}

/** The working time that a batch still needs. Neither a pause nor a wait, past or to come, is part of it. */
export function estimateWork({ ended, running, waiting, waitingBytes, slots }: Workload): Estimate {
  const known = [
    ...ended.filter((file) => file.didItsWork).map(({ activeMs, bytes }) => ({ ms: activeMs, bytes })),
    ...running.flatMap((file) => {
      const ms = projectRun(file);
      return ms === null ? [] : [{ ms, bytes: file.bytes }];
    }),
  ];
  const gapMs = measureBriefRuns(ended);
  if (known.length === 0)
    return { perMinute: gapMs && MINUTE / gapMs, leftMs: gapMs && gapMs * (waiting + running.length) };

  const usualMs = Math.max(1, mean(known.map(({ ms }) => ms)));
  const usualBytes = mean(known.map(({ bytes }) => bytes));
  const expectMs = (bytes: number): number =>
    usualBytes >= LARGE_BYTES ? (usualMs * bytes) / usualBytes : usualMs;
  const busyMs = running.map((file) => {
    const wholeMs = projectRun(file) ?? Math.max(expectMs(file.bytes), file.activeMs * 1.1);
    return wholeMs - file.activeMs;
  });
  const eachMs = gapMs ?? usualMs / slots;
  const allMs =
    gapMs === null && waitingBytes
      ? fillSlots(busyMs, waitingBytes.map(expectMs), slots)
      : sum(busyMs) / slots + waiting * eachMs;
  return { perMinute: ended.length >= 3 ? MINUTE / eachMs : null, leftMs: Math.max(allMs, ...busyMs) };
}
