import { exactDuration, type ScheduleSettings } from '../../../contract/index.ts';
import { timingsOf, tryCalendarOf, type Timed } from './stored.ts';

/** The time between two occurrences of its calendars, with no change of the clocks between them. */
function spacingOf(timed: Timed): number | null {
  const calendar = tryCalendarOf({ ...timed, zone: 'UTC', anchor: 0 });
  const first = calendar?.next(0) ?? null;
  const second = first === null ? null : (calendar?.next(first) ?? null);
  return first === null || second === null ? null : second - first;
}

/** What is doubtful about a schedule's timings, and the settings that they leave with no effect. */
export function warnAboutTimings(timed: { expression: string; settings: ScheduleSettings }): string[] {
  const timings = timingsOf(timed);
  const { retryAfterMs, minGapMs, overlap, catchUp } = timed.settings;
  const warnings = timings.flatMap((timing) => timing.warnings);
  if (retryAfterMs && !timings.some(({ since }) => since?.from === 'success'))
    warnings.push('"Retry after" has no effect, because no timing counts from the last success.');
  if (minGapMs && overlap && overlap !== 'skip')
    warnings.push(
      `Overlap "${overlap}" has no effect with a least gap: an occurrence is skipped while the last run is unfinished, since that may succeed.`,
    );
  if (!minGapMs && overlap === 'replace' && catchUp === 'all')
    warnings.push(
      'With overlap "replace", catch-up "all" runs only the latest occurrence, since each would replace the one before it.',
    );
  if (minGapMs && minGapMs === spacingOf(timed))
    warnings.push(
      `Its times are ${exactDuration(minGapMs)} apart, and the least gap counts from the end of a run, so every other one is left out. Make the gap shorter.`,
    );
  return warnings;
}
