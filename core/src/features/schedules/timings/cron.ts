import { cronCalendar } from '../cron/occurrences.ts';
import { parseCron } from '../cron/parse.ts';
import { describeCron } from '../cron/words.ts';
import type { TimingKind } from './timing.ts';

/** Cron has no keyword: it gets every expression that starts with none of `otherKeywords`. */
export function cronKind(otherKeywords: string[]): Omit<TimingKind, 'keyword'> {
  return {
    noun: 'cron expression',
    hint: 'Write minute, hour, day of month, month and day of week, as in "30 2 * * mon-fri".',
    parse(text) {
      const expression = text.startsWith('@') ? text.toLowerCase() : text;
      const cron = parseCron(expression, otherKeywords);
      let words: string | undefined;
      return {
        expression,
        describe: () => (words ??= describeCron(cron)),
        warnings: cron.warnings,
        calendar: ({ zone }) => cronCalendar(cron.pattern, zone),
        hasFixedWallTimes: !cron.pattern.followsClock,
      };
    },
  };
}
