import { A_LULL, SECOND, type ReceiptKind, type WaitReason } from '../../contract/index.ts';
import { decodeGate } from '../../queue/gate.ts';
import { PAUSED_BY_USER } from '../../queue/marks.ts';
import type { Facts, RunFacts } from './facts.ts';
import type { Terms } from './job-terms.ts';
import {
  cause,
  fill,
  lengthOf,
  overlapping,
  type Cause,
  type Interval,
  type Layer,
  type Part,
} from './layers.ts';
import { absences, lostToRestore, PAUSED_BY_HAND, spansAs, UNRECORDED, unrecordedTime } from './waits.ts';

const WORKING = cause('working');
const OVERHEAD = cause('overhead');

/** Starting a command and recording its end take less than this, so it needs no record to say so. */
const USUAL_OVERHEAD_MS = 2 * SECOND;

const PAUSED_FOR: Partial<Record<WaitReason, string>> = {
  'job-paused': PAUSED_BY_USER.words,
  lull: A_LULL,
  hours: "its queue's hours",
  power: 'mains power',
  pause: 'the pause of all queues to end',
  need: 'a need',
  mount: 'a need',
};

interface Change {
  /** The parts that may give up time. */
  from: (part: Part) => boolean;
  to: (piece: Interval) => Part[];
  ms: number;
  side: 'start' | 'end';
  mostEachMs?: number;
}

/** Gives up to `ms` of some parts to another cause. */
function reassign(parts: Part[], { from, to, ms, side, mostEachMs = Infinity }: Change): Part[] {
  let leftMs = Math.max(0, ms);
  const pieces = (side === 'start' ? parts : parts.toReversed()).map((part) => {
    const takenMs = from(part) ? Math.min(leftMs, lengthOf(part), mostEachMs) : 0;
    leftMs -= takenMs;
    if (takenMs === 0) return [part];
    const cut = side === 'start' ? part.from + takenMs : part.to - takenMs;
    return side === 'start'
      ? [...to({ from: part.from, to: cut }), { ...part, from: cut }]
      : [{ ...part, to: cut }, ...to({ from: cut, to: part.to })];
  });
  return (side === 'start' ? pieces : pieces.toReversed()).flat();
}

const is =
  (...kinds: ReceiptKind[]) =>
  ({ kind }: Part): boolean =>
    kinds.includes(kind);
const as =
  (what: Cause) =>
  (piece: Interval): Part[] => [{ ...piece, ...what }];

const missingMs = (parts: Part[], activeMs: number): number =>
  parts.filter(is('working')).reduce((left, part) => left - lengthOf(part), activeMs);

/**
 * Makes the time spent working equal to what was measured. The measurement says how much and not when, so a little that
 * is over is put at the run's launch, and more at its end, where its flush and its last hook are.
 */
function matchMeasurement(facts: Facts, run: RunFacts, given: Part[], queue: string): Part[] {
  const { activeMs, endedAt } = run;
  const toWork = { to: as(WORKING), side: 'start' } as const;
  if (activeMs === null) return reassign(given, { ...toWork, from: is('off'), ms: Infinity });

  // The command went on while Lull was off, and until the machine really fell asleep or the pause took effect.
  let parts = given;
  for (const [from, mostEachMs] of [
    [is('off'), Infinity],
    [is('asleep'), facts.heartbeatMs],
    [is('paused', 'unrecorded'), Infinity],
    [is('asleep'), run.place === 'keeper' ? Infinity : 0],
  ] as const)
    parts = reassign(parts, { ...toWork, from, mostEachMs, ms: missingMs(parts, activeMs) });

  const overMs = -missingMs(parts, activeMs);
  const doubt = overMs > USUAL_OVERHEAD_MS ? [unrecordedTime(facts, queue)] : [];
  const side = endedAt === null || overMs <= USUAL_OVERHEAD_MS ? 'start' : 'end';
  return reassign(parts, {
    from: is('working'),
    to: (piece) => fill(piece, doubt, OVERHEAD),
    ms: overMs,
    side,
  });
}

/** Accounts for the time of one run. `terms` are those that the job had during it. */
export function accountForRun(
  facts: Facts,
  range: Interval,
  run: RunFacts,
  terms: (Terms & Interval)[],
): Part[] {
  const { place, outcome } = run;
  if (place === 'worker') return fill(range, [lostToRestore(facts)], WORKING);
  if (place === 'outbox') return fill(range, [lostToRestore(facts)], cause('worker'));
  const away = [lostToRestore(facts), absences(facts)];
  if (outcome === 'unstarted' || (facts.isWorkflow && outcome === 'snoozed'))
    return fill(range, away, OVERHEAD);

  const only =
    (...kinds: ReceiptKind[]): Layer =>
    (within) =>
      absences(facts)(within).filter(is(...kinds));
  // Only the program that ran it can know, and it keeps no record of presence.
  if (!facts.hasHandler) {
    const parts = fill(range, [only('asleep')], outcome === 'lost' ? UNRECORDED : WORKING);
    return matchMeasurement(facts, run, parts, '');
  }

  // This pause alone lasts while Lull is off.
  const byHand: Layer = (within) =>
    overlapping(terms, within).flatMap(({ from, to, gate }) =>
      decodeGate(gate).paused ? [{ from, to, ...PAUSED_BY_HAND }] : [],
    );
  const byRule = spansAs(facts, { type: 'run', name: String(run.id) }, (reason) =>
    cause('paused', PAUSED_FOR[reason] ?? null),
  );
  const parts = fill(range, [lostToRestore(facts), only('asleep'), byHand, only('off'), byRule], WORKING);
  // A request ends with its engine.
  if (outcome === null && place === 'engine') return parts;
  // Nobody saw a lost run end, so the time after Lull last saw it does not count as work.
  const seen = outcome === 'lost' ? parts.slice(0, parts.findLastIndex(is('working', 'paused')) + 1) : parts;
  return [...matchMeasurement(facts, run, seen, terms[0]?.queue ?? ''), ...parts.slice(seen.length)];
}
