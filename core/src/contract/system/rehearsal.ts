import { z } from 'zod';
import { formatCount, plural } from '../format/numbers.ts';
import type { MethodTable } from '../protocol/method.ts';
import { count } from '../protocol/schemas.ts';
import { scheduleSettings } from '../schedules/settings.ts';
import { describeShortHistory, weekHistory } from './week.ts';

const LEFT_OUT_WORDS = {
  since: 'timings that count from the last run',
  events: 'timings that wait for an event',
  needs: 'waits for needs and locks',
  overlap: 'runs that last until the next is due',
  'min-gap': 'the least gap',
  jitter: 'jitter',
  manual: 'the wait for a drain',
  paused: "the queue's pause",
  idleness: 'waits for a lull while use of the machine was not recorded',
  'max-wait': 'running anyway after a long wait',
  inhibitors: 'running during a film or a call',
  power: 'waits for mains power',
  rate: "the queue's rate",
  remote: 'waits for a worker',
} as const;
export type LeftOut = keyof typeof LEFT_OUT_WORDS;

/** Occurrences by what would have become of them. One that is `missed` would not have run. */
const outcomes = z.object({ onTime: count, late: count, missed: count });
export type Outcomes = z.infer<typeof outcomes>;

const rehearsal = outcomes.extend({
  /** `no-calendar`: none of its timings has times that are known in advance. Unless `rehearsed`, the counts are 0. */
  status: z.enum(['rehearsed', 'too-little-history', 'no-calendar']),
  history: weekHistory,
  timing: z.string(),
  /** The schedule's zone, which the dates and the suggested time are in. */
  zone: z.string(),
  /** It is due exactly once on each of the days. */
  daily: z.boolean(),
  /** Oldest first, up to yesterday. */
  days: z.array(outcomes.extend({ date: z.iso.date() })),
  /** It is due so often that only its latest days were rehearsed. */
  shortened: z.boolean(),
  /** The rules of its queue that were rehearsed with it. */
  waitsFor: z.array(z.enum(['hours', 'lull'])),
  /** What can change the outcomes, but was not rehearsed. */
  leftOut: z.array(z.enum(Object.keys(LEFT_OUT_WORDS) as LeftOut[])),
  /** A time of day that is clearly better. `cron` takes the place of the timing at `index` of `[cron, ...or]`. */
  suggestion: outcomes.extend({ time: z.string(), cron: z.string(), index: count }).nullable(),
});
export type Rehearsal = z.infer<typeof rehearsal>;

export const rehearsalMethods = {
  /** Plays a timing against the record of the machine's week, and stores nothing. */
  'rehearsal.get': {
    input: scheduleSettings.extend({
      /** Whatever is left out is taken from the schedule of this name, if there is one. */
      name: z.string().optional(),
      cron: z.string().optional(),
      queue: z.string().optional(),
      hasNeedOrLock: z.boolean().optional(),
    }),
    output: rehearsal,
    reads: ['week', 'settings', 'queues'],
  },
} satisfies MethodTable;

export const totalOf = ({ onTime, late, missed }: Outcomes): number => onTime + late + missed;

const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Such as "On time 9 of 28 days, late on 17, missed on 2." */
export function describeRehearsal(result: Rehearsal): string {
  const { status, history, daily, days, onTime, late, missed } = result;
  if (status === 'no-calendar')
    return 'Only a cron expression or a fixed interval can be rehearsed, since its times are known in advance.';
  if (status === 'too-little-history')
    return `There is too little history to rehearse this. ${describeShortHistory(history)}`;
  const total = totalOf(result);
  if (total === 0) return `It would not have been due in the last ${plural(days.length, 'day')}.`;
  const parts = [
    `On time ${formatCount(onTime)} of ${plural(total, daily ? 'day' : 'run')}`,
    late > 0 && `late on ${formatCount(late)}`,
    missed > 0 && `missed on ${formatCount(missed)}`,
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

export function describeSuggestion(result: Rehearsal): string | null {
  const { suggestion } = result;
  if (!suggestion) return null;
  const of = totalOf(suggestion) === totalOf(result) ? '' : ` of ${formatCount(totalOf(suggestion))}`;
  return `At ${suggestion.time} it would have been on time on ${formatCount(suggestion.onTime)}${of}.`;
}

/** What else was rehearsed, and what was not. Empty if there is nothing to say. */
export function describeRehearsalLimits({ status, days, shortened, waitsFor, leftOut }: Rehearsal): string {
  if (status !== 'rehearsed') return '';
  const waits = waitsFor.map((wait) => (wait === 'hours' ? "the queue's hours" : 'a lull'));
  return [
    shortened && `It is due so often that only the last ${plural(days.length, 'day')} could be rehearsed.`,
    waits.length > 0 && `Counts the wait for ${listed(waits)}.`,
    leftOut.length > 0 && `Leaves out: ${leftOut.map((each) => LEFT_OUT_WORDS[each]).join('; ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
