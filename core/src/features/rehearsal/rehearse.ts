import {
  DAY,
  toIso,
  WEEK_DAYS_READ,
  type Input,
  type Outcomes,
  type Rehearsal,
} from '../../contract/index.ts';
import type { FeatureRuntime } from '../feature.ts';
import { listLatest, type Calendar } from '../schedules/calendar/calendar.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import { scheduleContext } from '../schedules/context.ts';
import { calendarOf, describeTimings, timingsOf } from '../schedules/timings/stored.ts';
import { isEnough, lastFourWeeks, measureHistory, readRecord } from '../week/record.ts';
import { listLeftOut, readDraft, type Draft } from './draft.ts';
import { play, tally, type Verdict } from './play.ts';
import { hoursKeptBy, lacksIdleness, listSpells, type Spell } from './spells.ts';
import { suggestTime } from './suggest.ts';

/** Catch-up lists each run that it chooses, and the engine does nothing else meanwhile. */
const MOST_CAUGHT_UP = 5000;

/** The earliest time from which a calendar can be rehearsed quickly. */
function affordableFrom(
  calendar: Calendar,
  { rules: { policy } }: Draft,
  spells: Spell[],
  now: number,
): number {
  const countableFrom = now - (calendar.countableMs?.(now) ?? Infinity);
  if (policy.catchUp !== 'all') return countableFrom;
  let runs = 0;
  for (const { type, from, to } of spells.toReversed()) {
    if (to <= countableFrom) break;
    if (type === 'absent')
      runs += Math.min(policy.catchUpMax, calendar.count(Math.max(from, countableFrom), to));
    if (runs > MOST_CAUGHT_UP) return to;
  }
  return countableFrom;
}

/** The starts of the last four weeks' days in the schedule's zone, and of today, from where the record begins. */
function listMidnights({ zone }: Draft, spells: Spell[], now: number): number[] {
  const recordedFrom = spells.find(({ type }) => type !== 'unrecorded')?.from ?? now;
  const midnights = calendarOf({ expression: '@midnight', zone, anchor: 0 });
  return listLatest(
    midnights,
    Math.max(recordedFrom, now - (WEEK_DAYS_READ + 2) * DAY),
    now,
    WEEK_DAYS_READ + 1,
  );
}

/** `verdicts` tell what became of each occurrence. */
export function rehearse(
  runtime: FeatureRuntime,
  given: Input<'rehearsal.get'>,
): { result: Rehearsal; verdicts: Verdict[] } {
  const draft = readDraft(scheduleContext(runtime), given);
  const { queue, rules, zone } = draft;
  const record = readRecord(runtime);
  const history = measureHistory(runtime, record);
  const hasCalendar = timingsOf(draft).some(({ calendar }) => calendar);
  const empty: Rehearsal = {
    status: hasCalendar ? 'too-little-history' : 'no-calendar',
    history,
    timing: describeTimings(draft),
    zone,
    onTime: 0,
    late: 0,
    missed: 0,
    daily: false,
    days: [],
    shortened: false,
    waitsFor: [],
    leftOut: listLeftOut(draft, lacksIdleness(lastFourWeeks(record))),
    suggestion: null,
  };
  if (!hasCalendar || !isEnough(history)) return { result: empty, verdicts: [] };

  const [calendar, now] = [calendarOf(draft), runtime.clock.now()];
  const allSpells = listSpells(record, queue, Zone.named(runtime.machine.zone()));
  const allMidnights = listMidnights(draft, allSpells, now);
  const earliest = Math.min(affordableFrom(calendar, draft, allSpells, now), allMidnights.at(-2) ?? now);
  const midnights = allMidnights.filter((at) => at >= earliest);
  const [from = now, to = now] = [midnights[0], midnights.at(-1)];
  // Today is played but not counted: its wake decides what becomes of last night's runs.
  const spells = allSpells.flatMap((spell) =>
    spell.to > from ? { ...spell, from: Math.max(spell.from, from) } : [],
  );

  const verdicts = play(calendar, rules, spells);
  const periods = midnights.slice(0, -1).map((start, index) => ({ start, end: midnights[index + 1] ?? to }));
  const days = periods.map(({ start, end }) => ({
    date: toIso(start + Zone.named(zone).offsetMs(start)).slice(0, 10),
    ...tally(calendar, verdicts, start, end),
  }));
  const sum = (outcome: keyof Outcomes): number => days.reduce((total, day) => total + day[outcome], 0);
  const outcomes = { onTime: sum('onTime'), late: sum('late'), missed: sum('missed') };
  const rehearseOther = (expression: string): Outcomes => {
    const other = calendarOf({ expression, zone, anchor: draft.anchor });
    return tally(other, play(other, rules, spells), from, to);
  };
  const result: Rehearsal = {
    ...empty,
    ...outcomes,
    status: 'rehearsed',
    daily: periods.every(({ start, end }) => calendar.count(start, end - 1) === 1),
    days,
    shortened: midnights.length < allMidnights.length,
    waitsFor: [
      ...(hoursKeptBy(queue).length > 0 ? ['hours' as const] : []),
      ...(queue.when === 'idle' ? ['lull' as const] : []),
    ],
    suggestion: suggestTime(draft, outcomes, rehearseOther),
  };
  return { result, verdicts };
}
