import {
  formatClock,
  formatCount,
  HOUR,
  toIso,
  type Overlap,
  type SchedulePreview,
  type ScheduleSettings,
} from '../../contract/index.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { EMPTY_CALENDAR, startingAt, type Calendar } from './calendar/calendar.ts';
import { withInstants } from './calendar/merge.ts';
import { listSpaced } from './calendar/spaced.ts';
import { zoneFor, type ScheduleContext } from './context.ts';
import { mergeSettings } from './definition.ts';
import { anchorFor } from './editing.ts';
import { checkLinks } from './links.ts';
import { planCatchUp } from './plan.ts';
import { gapEndOf, isAtWork, planSince } from './since.ts';
import { findSchedule, overlapOf, policyOf } from './store.ts';
import { parseTiming } from './timings/kinds.ts';
import { calendarOf, describeTimings, summarizeTimings, textsOf } from './timings/stored.ts';
import { warnAboutTimings } from './timings/warnings.ts';

// The example sleep begins this long before the next run, so that it does not end exactly on an occurrence.
const LEAD_MS = 150_000;

function describeSleep(
  calendar: Calendar,
  { due, zone }: { due: number; zone: string },
  settings: ScheduleSettings,
  overlap: Overlap,
  graceMs: number,
): string {
  const now = due - LEAD_MS + 8 * HOUR;
  const total = calendar.count(due, now);
  const planned = planCatchUp(calendar, policyOf(settings), { due, now, graceMs }).runs.length;
  const runs = overlap === 'skip' || overlap === 'replace' ? Math.min(planned, 1) : planned;
  const missed = `${formatCount(total - runs)} ${total - runs === 1 ? 'is' : 'are'} recorded as missed`;

  const time = formatClock(due, zone);
  if (total === 1) {
    const outcome = runs === 1 ? 'this runs when it wakes' : 'this run is recorded as missed';
    return `If the computer is asleep at ${time}, ${outcome}.`;
  }
  const opening = `If the computer sleeps for eight hours from just before ${time}, ${formatCount(total)} runs are due. When it wakes,`;
  if (runs === 0) return `${opening} nothing runs, and ${missed}.`;
  const order = runs > 1 && overlap === 'queue' ? ', one at a time' : '';
  if (runs === total) return `${opening} all of them run${order}.`;
  const which =
    runs < planned
      ? 'one runs'
      : runs === 1
        ? 'the latest runs'
        : `the latest ${formatCount(runs)} run${order}`;
  return `${opening} ${which}, and ${missed}.`;
}

const SINCE_AFTER_SLEEP =
  'If the computer is asleep when this is due, it runs when it wakes. It is never missed.';

export function previewSchedule(
  context: ScheduleContext,
  given: {
    expression: string;
    name?: string | undefined;
    settings: ScheduleSettings;
    queue: string | undefined;
    hasNeedOrLock?: boolean | undefined;
    after: number | undefined;
    count: number;
  },
): SchedulePreview {
  const settings = mergeSettings({}, given.settings);
  const [expression = '', ...or] = new Set(
    textsOf({ ...given, settings }).map((text) => parseTiming(text).expression),
  );
  const timed = { expression, settings: { ...settings, or } };
  checkLinks(context, given.name, timed);
  const stored = given.name === undefined ? undefined : findSchedule(context, given.name);
  const [zone, now] = [zoneFor(context, settings), context.now()];
  const after = given.after ?? now;

  const calendar = calendarOf({ ...timed, zone, anchor: anchorFor(timed, stored, now) });
  const ends = { ...timed, succeededAt: stored?.succeededAt ?? null, endedAt: stored?.endedAt ?? null };
  const since = planSince({ ...ends, timedSince: after }, Math.max(now, after));
  const from = Math.max(after + 1, gapEndOf(ends, now));
  const due = calendar.next(from - 1);
  const times = withInstants(
    due === null ? EMPTY_CALENDAR : startingAt(due, calendar),
    since && !(stored && isAtWork(context, stored)) ? [since.at] : [],
  );
  const overlap = overlapOf(context, {
    ...timed,
    queue: given.queue ?? DEFAULT_QUEUE,
    hasNeedOrLock: given.hasNeedOrLock,
  });
  return {
    timing: describeTimings(timed),
    timings: summarizeTimings(timed),
    zone,
    next: listSpaced(times, settings.minGapMs, { from: after, limit: given.count }).map((at) => toIso(at)),
    warnings: warnAboutTimings(timed),
    overlap,
    afterSleep:
      due !== null
        ? describeSleep(calendar, { due, zone }, settings, overlap, context.graceMs)
        : since && SINCE_AFTER_SLEEP,
  };
}
