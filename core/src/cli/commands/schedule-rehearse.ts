import {
  codeOf,
  describeRehearsal,
  describeRehearsalLimits,
  describeSuggestion,
  listOptions,
  SCHEDULE_SETTINGS,
  totalOf,
  type Outcomes,
  type Rehearsal,
} from '../../contract/index.ts';
import { readOptionFlags, withOptionFlags, type Flags } from '../input/option-flags.ts';
import type { LullCommand } from './lull-command.ts';

const { or, tz, catchUp, windowMs, catchUpMax, overlap } = SCHEDULE_SETTINGS;
const REHEARSED_SETTINGS = { or, tz, catchUp, windowMs, catchUpMax, overlap };

/** A day has the sign of its worst outcome. */
const signOf = ({ onTime, late, missed }: Outcomes): string =>
  missed > 0 ? 'x' : late > 0 ? '~' : onTime > 0 ? '+' : '.';

/** A nickname or keyword, or several words of which the first is a minute. */
const looksLikeTiming = (text: string): boolean => /^\s*(@|[\d*]\S*\s+[\d*])/.test(text);

function describe(result: Rehearsal): string {
  const { timing, zone, days, suggestion } = result;
  const strip = `${days[0]?.date} ${days.map(signOf).join('')} ${days.at(-1)?.date}   + on time  ~ late  x missed`;
  return [
    `${timing} (${zone})`,
    describeRehearsal(result),
    totalOf(result) > 0 && strip,
    suggestion && `${describeSuggestion(result)} That timing is "${suggestion.cron}".`,
    describeRehearsalLimits(result),
  ]
    .filter(Boolean)
    .join('\n');
}

export function registerRehearse(schedule: LullCommand): void {
  const rehearse = schedule
    .command('rehearse')
    .description("say how a schedule or a timing would have fared in this machine's last four weeks")
    .argument('<name>', "a schedule's name, or a timing in quotes")
    .option('--cron <cron>', "another first timing to try in place of the schedule's")
    .option('--queue <name>', "go by this queue's hours and idle rule (default: the schedule's, or default)");
  withOptionFlags(rehearse, 'Schedule options to try:', listOptions(REHEARSED_SETTINGS)).examples(
    'lull schedule rehearse backup',
    'lull schedule rehearse backup --cron "30 12 * * *"',
    'lull schedule rehearse "0 2 * * *" --catch-up skip --queue idle',
  );
  rehearse.handle<Flags & { cron?: string; queue?: string }>(
    async ({ session, args: [name = ''], options, printResult }) => {
      const { cron, queue } = options;
      const given = { ...readOptionFlags(REHEARSED_SETTINGS, options), queue };
      const isStored = await session.call('schedules.get', { name }).then(
        () => true,
        (error: unknown) => {
          if (codeOf(error) === 'not-found' && cron === undefined && looksLikeTiming(name)) return false;
          throw error;
        },
      );
      const result = await session.call('rehearsal.get', {
        ...given,
        ...(isStored ? { name, cron } : { cron: name }),
      });
      printResult(result, () => describe(result));
    },
  );
}
