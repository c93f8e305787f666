import {
  formatTimeOfDay,
  MINUTES_PER_DAY,
  totalOf,
  type Outcomes,
  type Rehearsal,
} from '../../contract/index.ts';
import { parseCron } from '../schedules/cron/parse.ts';
import { timingsOf, type Timed } from '../schedules/timings/stored.ts';

const TRIED_EVERY_MINUTES = 30;
/** Another time is clearly better if it is on time for this many more runs, and this share of them all. */
const LEAST_GAIN = { runs: 3, share: 0.2 };

/** The schedule's only calendar, if that names one time of day. `days` is the last three fields of its expression. */
function findTimeOfDay(timed: Timed): { index: number; minute: number; days: string } | null {
  const timings = timingsOf(timed);
  const [only, ...others] = timings.filter(({ calendar }) => calendar);
  if (!only?.hasFixedWallTimes || others.length > 0) return null;
  const { pattern, fields } = parseCron(only.expression);
  const { seconds, minutes, hours } = pattern;
  if (seconds.length * minutes.length * hours.length > 1) return null;
  const days = (only.expression.startsWith('@') ? fields : only.expression.split(' ')).slice(-3).join(' ');
  return { index: timings.indexOf(only), minute: (hours[0] ?? 0) * 60 + (minutes[0] ?? 0), days };
}

/** Tries each half hour of the day. `rehearse` gives the outcomes of a cron expression. */
export function suggestTime(
  timed: Timed,
  present: Outcomes,
  rehearse: (cron: string) => Outcomes,
): Rehearsal['suggestion'] {
  const own = findTimeOfDay(timed);
  const toReach = present.onTime + Math.max(LEAST_GAIN.runs, LEAST_GAIN.share * totalOf(present));
  if (!own || toReach > totalOf(present)) return null;
  const tried = Array.from({ length: MINUTES_PER_DAY / TRIED_EVERY_MINUTES }, (_, index) => {
    const minute = index * TRIED_EVERY_MINUTES;
    const cron = `${minute % 60} ${Math.floor(minute / 60)} ${own.days}`;
    return { minute, cron, outcomes: rehearse(cron) };
  });
  // Of equal times, one between two good ones leaves room for a day that goes differently.
  const ranked = tried.map((each, index) => {
    const neighbours = [tried.at(index - 1), tried[(index + 1) % tried.length]];
    const apart = Math.abs(each.minute - own.minute);
    return {
      ...each,
      margin: Math.min(...neighbours.map((other) => other?.outcomes.onTime ?? 0), each.outcomes.onTime),
      distance: Math.min(apart, MINUTES_PER_DAY - apart),
    };
  });
  const [best] = ranked
    .filter(({ outcomes }) => outcomes.onTime >= toReach && outcomes.missed <= present.missed)
    .sort((a, b) => b.outcomes.onTime - a.outcomes.onTime || b.margin - a.margin || a.distance - b.distance);
  return best
    ? { ...best.outcomes, time: formatTimeOfDay(best.minute), cron: best.cron, index: own.index }
    : null;
}
