import { formatDuration, MINUTE, SECOND } from '../format/duration.ts';
import type { Receipt, ReceiptKind, ReceiptSpan } from './receipts.ts';

/** Spans of one kind that waited for the same thing. */
export type ReceiptPart = Pick<ReceiptSpan, 'kind' | 'waitedFor' | 'ms'>;

interface Words {
  label: (waitedFor: string | null) => string;
  /** Follows "Started 2h late:". */
  clause: (duration: string, waitedFor: string | null) => string;
}

const stating = (label: string, clause: (duration: string) => string): Words => ({
  label: () => label,
  clause,
});

const waiting = (thing: string): Words => ({
  label: (waitedFor) => `Waiting for ${waitedFor ?? thing}`,
  clause: (duration, waitedFor) => `it waited ${duration} for ${waitedFor ?? thing}`,
});

const WORDS: Record<ReceiptKind, Words> = {
  asleep: stating('Asleep', (duration) => `the computer was asleep for ${duration}`),
  off: stating('Lull was off', (duration) => `Lull was off for ${duration}`),
  slot: waiting('a slot'),
  lock: waiting('a lock'),
  need: waiting('a need'),
  lull: waiting('a lull'),
  paused: {
    label: (waitedFor) => (waitedFor ? `Paused, waiting for ${waitedFor}` : 'Paused'),
    clause: (duration) => `it was paused for ${duration}`,
  },
  backoff: stating('Backing off', (duration) => `it backed off for ${duration}`),
  working: stating('Working', (duration) => `it worked for ${duration}`),
  hours: waiting("its queue's hours"),
  drain: waiting('a drain'),
  rate: waiting("its queue's rate"),
  after: waiting('another job'),
  turn: waiting("its schedule's earlier run"),
  worker: waiting('a worker'),
  handler: waiting('the program that runs it'),
  jitter: stating('Jitter', (duration) => `its jitter added ${duration}`),
  delay: stating('Put off until later', (duration) => `it was put off for ${duration}`),
  workflow: stating('In its workflow', (duration) => `its workflow ran for ${duration}`),
  ended: stating('Ended, until it was retried', (duration) => `${duration} passed until it was retried`),
  'not-added': stating('Not added yet', (duration) => `${duration} passed until its job was added`),
  overhead: stating('Starting and finishing', (duration) => `starting and finishing took ${duration}`),
  unrecorded: stating('Not recorded', (duration) => `${duration} is not recorded`),
};

export const describeReceiptPart = ({ kind, waitedFor }: ReceiptPart): string => WORDS[kind].label(waitedFor);

const keyOf = ({ kind, waitedFor }: ReceiptPart): string => `${kind} ${waitedFor}`;

/** Sums the spans that have the same words, in the order in which each first comes. Overhead is strewn all over, and goes last. */
export function sumReceiptParts(spans: ReceiptPart[]): ReceiptPart[] {
  const parts = new Map<string, ReceiptPart>();
  for (const span of spans) {
    const { kind, waitedFor, ms } = span;
    const key = keyOf(span);
    parts.set(key, { kind, waitedFor, ms: ms + (parts.get(key)?.ms ?? 0) });
  }
  return [...parts.values()].toSorted(
    (a, b) => Number(a.kind === 'overhead') - Number(b.kind === 'overhead'),
  );
}

const MAX_CLAUSES = 3;
/** A smaller share of the whole is not worth a clause. */
const LEAST_SHARE = 0.02;
/** A shorter wait is no news, whether before the start or after it. */
const NOTABLE_MS = 5 * SECOND;

/** Cutting off the fraction would give "18s late: it waited 17s" for a difference of milliseconds. */
const formatRounded = (ms: number): string =>
  formatDuration(ms < SECOND ? ms : Math.round(ms / SECOND) * SECOND);

/** Whether each of the parts was over before the next began. */
function comeInTurn(parts: ReceiptPart[], spans: ReceiptPart[]): boolean {
  const keys = parts.map(keyOf);
  const places = spans.map((span) => keys.indexOf(keyOf(span))).filter((place) => place >= 0);
  return places.every((place, index) => place >= (places[index - 1] ?? 0));
}

function listCauses(spans: ReceiptPart[], separator: ', then ' | '; '): string {
  const parts = sumReceiptParts(spans);
  const totalMs = parts.reduce((sum, { ms }) => sum + ms, 0);
  const largest = parts
    .toSorted((a, b) => b.ms - a.ms)
    .filter(({ ms }, index) => index === 0 || (index < MAX_CLAUSES && ms >= totalMs * LEAST_SHARE));
  const named = parts.filter((part) => largest.includes(part));
  return named
    .map(({ kind, ms, waitedFor }) => WORDS[kind].clause(formatRounded(ms), waitedFor))
    .join(separator === ', then ' && !comeInTurn(named, spans) ? ', and ' : separator);
}

const isWork = ({ kind }: ReceiptPart): boolean =>
  kind === 'working' || kind === 'workflow' || kind === 'overhead';

const sumMs = (spans: ReceiptPart[]): number => spans.reduce((sum, { ms }) => sum + ms, 0);

/** Explains the start, unless more time was lost after it. */
export function summarizeReceipt(receipt: Omit<Receipt, 'summary'>): string {
  const { spans, startedAt, lateMs, totalMs, open } = receipt;
  const [late, total] = [formatRounded(lateMs), formatRounded(totalMs)];
  if (startedAt === null) {
    if (spans.length === 0) return open ? 'Not due yet.' : 'Ended before it was due.';
    const lead = open
      ? `Due ${late} ago, and not started`
      : `Ended ${late} after it was due, without starting`;
    return `${lead}: ${listCauses(spans, ', then ')}.`;
  }

  const startAt = Date.parse(startedAt);
  const before = spans.filter(({ from }) => Date.parse(from) < startAt);
  const after = spans.slice(before.length);
  const isLate = lateMs >= NOTABLE_MS;
  const start = isLate ? `Started ${late} late` : 'Started on time';
  const lostMs = sumMs(after.filter((span) => !isWork(span)));
  if (lostMs >= NOTABLE_MS && lostMs > lateMs) {
    // What made it late must stay in the sentence, however much longer the rest took.
    const why = lateMs >= MINUTE ? ` (${listCauses(before, ', then ')})` : '';
    const rest = formatRounded(totalMs - lateMs);
    return `${start}${why} and ${open ? 'has taken' : 'took'} ${rest}: ${listCauses(after, '; ')}.`;
  }
  if (isLate) return `${start}: ${listCauses(before, ', then ')}.`;
  return `${start} and ${open ? 'has taken' : 'took'} ${total}.`;
}
