import type { Outcomes, Overlap } from '../../contract/index.ts';
import { lastWithin, type Calendar } from '../schedules/calendar/calendar.ts';
import { maxRunsFor, planRuns } from '../schedules/plan-runs.ts';
import { planCatchUp, type CatchUpPolicy } from '../schedules/plan.ts';
import type { Spell } from './spells.ts';

export interface Rules {
  policy: CatchUpPolicy;
  overlap: Overlap;
  /** A run that starts this late is still on time. */
  graceMs: number;
}

/** Both ends are included. */
interface Period {
  from: number;
  to: number;
}

/** A period whose occurrences all have one outcome. */
export interface Verdict extends Period {
  outcome: keyof Outcomes;
}

/**
 * Plays a calendar through consecutive spells, with runs that take no time. It works by periods, so its cost does not
 * grow with the occurrences. What is undecided where the record ends is taken as if Lull had started it then.
 */
export function play(calendar: Calendar, { policy, overlap, graceMs }: Rules, spells: Spell[]): Verdict[] {
  const verdicts: Verdict[] = [];
  const after = (at: number): number => calendar.next(at) ?? Infinity;
  /** The first occurrence that is not accounted for. */
  let due = after((spells[0]?.from ?? 0) - 1);
  /** The occurrences whose jobs wait for the queue. */
  let waiting: Period[] = [];

  function judge(outcome: Verdict['outcome'], { from, to }: Period): void {
    if (from <= to) verdicts.push({ outcome, from, to });
  }

  function tick(now: number): void {
    if (due > now) return;
    const caughtUp = planCatchUp(calendar, policy, { due, now, graceMs });
    const wanted = caughtUp.runs.map((at) => ({ at, timing: null }));
    const { runs, skipped } = planRuns(
      wanted,
      null,
      maxRunsFor(overlap, () => waiting.length > 0),
    );
    const replaced = runs[0] && overlap === 'replace' ? waiting.splice(0) : [];
    for (const period of [...caughtUp.skipped, ...skipped, ...replaced]) judge('missed', period);
    if (runs[0]) waiting.push({ from: runs[0].at, to: now });
    due = after(now);
  }

  function startWaiting(now: number): void {
    for (const { from, to } of waiting) {
      judge('late', { from, to: Math.min(to, now - graceMs - 1) });
      judge('onTime', { from: Math.max(from, now - graceMs), to });
    }
    waiting = [];
  }

  /** Does what a tick at each occurrence up to `to` would, while no job can start. */
  function tickWhileHeld(to: number): void {
    if (overlap === 'skip') {
      tick(due);
      judge('missed', { from: due, to });
    } else if (overlap === 'replace') {
      const last = lastWithin(calendar, due, to) ?? due;
      judge('missed', { from: due, to: last - 1 });
      tick((due = last));
    } else waiting.push({ from: due, to });
  }

  for (const { type, from, to } of spells) {
    if (type === 'absent') continue;
    if (type === 'unrecorded') tick(from - 1);
    else tick(from);
    if (type !== 'held') startWaiting(from);
    if (due >= to) continue;
    if (type === 'open') judge('onTime', { from: due, to: to - 1 });
    if (type === 'held') tickWhileHeld(to - 1);
    due = after(to - 1);
  }
  const end = spells.at(-1)?.to ?? -Infinity;
  tick(end);
  startWaiting(end);
  return verdicts;
}

/** Counts the occurrences from `from` up to `to`. */
export function tally(calendar: Calendar, verdicts: Verdict[], from: number, to: number): Outcomes {
  const outcomes = { onTime: 0, late: 0, missed: 0 };
  for (const verdict of verdicts)
    if (verdict.from < to && verdict.to >= from)
      outcomes[verdict.outcome] += calendar.count(Math.max(from, verdict.from), Math.min(to - 1, verdict.to));
  return outcomes;
}
