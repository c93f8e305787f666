import { MINUTE, SECOND, summarizeReceipt, toIso, type Receipt } from '../../contract/index.ts';
import type { Gap } from '../presence/presence.ts';
import type { Facts } from './facts.ts';
import type { Terms } from './job-terms.ts';
import { cause, fill, joinParts, lengthOf, overlapping, type Interval, type Part } from './layers.ts';
import { accountForRun } from './runs.ts';
import { absences, accountForWait } from './waits.ts';

/** A job that nothing holds is claimed within this time, so a shorter wait was not one for a slot. */
const CLAIMED_WITHIN_MS = SECOND / 2;
/** A schedule adds a job that is due within this time, if it is going to. */
const ADDED_WITHIN_MS = MINUTE;

/** Gives each of the terms its stretch of time. After the clock was set back, a later change has the last word. */
function dateTerms({ terms, now }: Facts): (Terms & Interval)[] {
  let to = Infinity;
  const ends = terms
    .toReversed()
    .map(({ until }) => (to = Math.min(to, until === Infinity ? until : Math.min(until, now))))
    .toReversed();
  return terms.map((each, index) => ({
    ...each,
    from: ends[index - 1] ?? -Infinity,
    to: ends[index] ?? Infinity,
  }));
}

/** A start that was moved before it came was never due. */
function findDue({ occurrence, createdAt, runs }: Facts, terms: (Terms & Interval)[]): number {
  if (occurrence !== null) return occurrence;
  const first = terms.find(({ runAt, to }) => runAt <= to);
  const due = Math.max(createdAt, first?.runAt ?? createdAt, first?.from ?? createdAt);
  return Math.min(due, runs[0]?.startedAt ?? Infinity);
}

/** A gap lies between two heartbeats, and the machine was awake at any moment in it at which something became of the job. */
function narrowSleeps({ gaps, createdAt, runs, heartbeatMs }: Facts): Gap[] {
  const local = runs.filter(({ place }) => place !== 'worker');
  const moments = [createdAt, ...local.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt ?? startedAt])]
    .toSorted((a, b) => a - b)
    .map((at) => ({ from: at, to: at }));
  return gaps.flatMap((gap) => {
    if (gap.cause !== 'asleep') return [gap];
    // A wake that was too brief for a heartbeat leaves two sleeps in one gap.
    const edges = [gap.from, ...overlapping(moments, gap).map(({ from }) => from)];
    const pieces = edges.map((from, index) => ({ ...gap, from, to: edges[index + 1] ?? gap.to }));
    const longestMs = pieces.reduce((most, piece) => Math.max(most, lengthOf(piece)), 0);
    return pieces.filter((piece) => lengthOf(piece) > heartbeatMs || lengthOf(piece) === longestMs);
  });
}

/** From an occurrence to its job. Once Lull has been up and not added the job, later sleeps are not why it is late. */
function accountForAdding(facts: Facts, range: Interval): Part[] {
  const parts = fill(range, [absences(facts)], cause('overhead'));
  const missed = parts.findIndex(
    (part) => part.kind === 'unrecorded' || (part.kind === 'overhead' && lengthOf(part) > ADDED_WITHIN_MS),
  );
  const from = parts[missed]?.from;
  return from === undefined
    ? parts
    : [...parts.slice(0, missed), { from, to: range.to, ...cause('not-added') }];
}

const isMomentary = (part: Part): boolean =>
  (part.kind === 'slot' || part.kind === 'unrecorded') && lengthOf(part) < CLAIMED_WITHIN_MS;

/** Splits a job's time by cause. The parts always cover it exactly, whatever a wrong clock has done to the facts. */
export function makeReceipt(given: Facts): Receipt {
  const facts = { ...given, gaps: narrowSleeps(given) };
  const terms = dateTerms(facts);
  const dueAt = findDue(facts, terms);
  const until = Math.max(dueAt, facts.finishedAt ?? facts.now);

  let at = dueAt;
  const advance = (time: number): Interval => ({ from: at, to: (at = Math.min(Math.max(at, time), until)) });
  const waitUntil = (time: number, runsBefore: number): Part[] => {
    const range = advance(time);
    const parts = overlapping(terms, range).flatMap((each) => {
      const within = { from: Math.max(each.from, range.from), to: Math.min(each.to, range.to) };
      return accountForWait(facts, within, each, facts.runs[runsBefore - 1]);
    });
    return joinParts(parts).map((part) => (isMomentary(part) ? { ...part, ...cause('overhead') } : part));
  };

  const parts = [accountForAdding(facts, advance(facts.createdAt))];
  let startedAt: number | null = null;
  for (const [index, run] of facts.runs.entries()) {
    parts.push(waitUntil(run.startedAt, index));
    if (run.outcome !== 'unstarted' && run.place !== 'outbox') startedAt ??= at;
    const range = advance(run.endedAt ?? until);
    parts.push(accountForRun(facts, range, run, overlapping(terms, range)));
  }
  parts.push(waitUntil(until, facts.runs.length));

  // The start is an edge even between two parts of one kind, so that the parts before it add up to `lateMs`.
  const isBeforeStart = (part: Part): boolean => part.from < (startedAt ?? Infinity);
  const all = parts.flat();
  const joined = [all.filter(isBeforeStart), all.filter((part) => !isBeforeStart(part))].flatMap(joinParts);
  const totals: Receipt['totals'] = {};
  for (const part of joined) totals[part.kind] = (totals[part.kind] ?? 0) + lengthOf(part);
  const receipt = {
    dueAt: toIso(dueAt),
    startedAt: toIso(startedAt),
    until: toIso(until),
    open: facts.finishedAt === null,
    totalMs: until - dueAt,
    lateMs: (startedAt ?? until) - dueAt,
    spans: joined.map(({ kind, from, to, waitedFor }) => ({
      kind,
      from: toIso(from),
      to: toIso(to),
      ms: to - from,
      waitedFor,
    })),
    totals,
  };
  return { ...receipt, summary: summarizeReceipt(receipt) };
}
