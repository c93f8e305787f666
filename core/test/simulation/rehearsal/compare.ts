import { MINUTE, SECOND, type CatchUp, type Outcomes } from '../../../src/contract/index.ts';
import { rehearse } from '../../../src/features/rehearsal/rehearse.ts';
import { offsetAt } from '../common/occurrences.ts';
import { iso, type Counted } from '../common/trace.ts';
import type { RehearsalSimulation } from './rehearsal-simulation.ts';

const STEP_MS = 5 * MINUTE;
/** Lull may notice a wake only at its next heartbeat. */
const HEARTBEAT_MS = 15 * SECOND;

export interface Planned {
  name: string;
  zone: string;
  settings: { catchUp: CatchUp; windowMs: number; catchUpMax: number; overlap?: 'skip' | 'allow' };
  /** Every time at which it is due, listed without the product's calendars. */
  times: number[];
}

const COUNTED_AS = {
  onTime: 'rehearsed as on time',
  late: 'rehearsed as late',
  missed: 'rehearsed as missed',
} as const;

const OF_SCHEDULE = 'schedule_id = (SELECT id FROM schedules WHERE name = ?)';

function readLedger({ catalog }: RehearsalSimulation, name: string, at: number): keyof Outcomes | undefined {
  const started = `SELECT started_at AS value FROM firings WHERE ${OF_SCHEDULE} AND occurrence = ?`;
  const missed = `SELECT 1 AS value FROM misses WHERE ${OF_SCHEDULE} AND ? BETWEEN first AND last`;
  const startedAt = catalog.number(started, name, at);
  if (startedAt !== null) return startedAt - at > MINUTE ? 'late' : 'onTime';
  return catalog.number(missed, name, at) ? 'missed' : undefined;
}

/** Whether an occurrence in an absence is caught up by a wake at this time. */
function isCaughtUp({ settings, times }: Planned, at: number, wake: number): boolean {
  const { catchUp, windowMs, catchUpMax, overlap } = settings;
  const most = catchUp === 'skip' ? 0 : catchUp === 'latest' || overlap === 'skip' ? 1 : catchUpMax;
  return wake - at <= windowMs && times.filter((other) => other > at && other <= wake).length < most;
}

/**
 * The record knows the ends of an absence only to a step. That leaves in doubt the times near them, and a time in the
 * absence whose catch-up depends on where in its step the wake fell.
 */
function findExcuse({ absences }: RehearsalSimulation, planned: Planned, at: number): Counted | null {
  if (absences.some(({ from, to }) => Math.min(Math.abs(at - from), Math.abs(at - to)) <= STEP_MS))
    return 'rehearsed near a sleep or a stop';
  const wake = absences.find(({ from, to }) => from < at && at < to)?.to;
  return wake &&
    isCaughtUp(planned, at, wake - STEP_MS / 2) !== isCaughtUp(planned, at, wake + STEP_MS / 2 + HEARTBEAT_MS)
    ? 'rehearsed at the limit of a catch-up'
    : null;
}

/** Holds a schedule's rehearsal to its ledger, occurrence by occurrence. */
export function compare(simulation: RehearsalSimulation, planned: Planned, wholeDays: number): void {
  const { trace, host } = simulation;
  const { name, zone, times } = planned;
  const fail = (detail: string): void => trace.fail('a rehearsal matches the ledger', `${name}: ${detail}`);
  const { result, verdicts } = rehearse(host.runtime, { name });
  if (result.days.length < wholeDays) fail(`only ${result.days.length} days are rehearsed.`);

  const byDate = Map.groupBy(times, (at) => iso(at + offsetAt(zone, at)).slice(0, 10));
  for (const { date, ...counts } of result.days) {
    const listed = { onTime: 0, late: 0, missed: 0 };
    for (const at of byDate.get(date) ?? []) {
      const [verdict, ...others] = verdicts.filter(({ from, to }) => from <= at && at <= to);
      if (!verdict || others.length > 0) return fail(`${iso(at)} does not have exactly one outcome.`);
      listed[verdict.outcome] += 1;
      const [real, excuse] = [readLedger(simulation, name, at), findExcuse(simulation, planned, at)];
      trace.count(excuse ?? COUNTED_AS[verdict.outcome]);
      if (!excuse && real !== verdict.outcome)
        fail(`${iso(at)} was ${real}, and is rehearsed as ${verdict.outcome}.`);
    }
    if (JSON.stringify(counts) !== JSON.stringify(listed))
      fail(`${date} is counted as ${JSON.stringify(counts)}, and has ${JSON.stringify(listed)}.`);
  }
}
