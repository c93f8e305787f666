import { Option } from 'commander';
import { exactDuration, formatCount } from '../../contract/index.ts';
import { positiveDuration, wholeNumber } from '../input/arguments.ts';
import { fields } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

export function registerSettings(program: LullCommand): void {
  const command = program
    .command('settings')
    .description('show or change how much history Lull keeps')
    .option(
      '--keep-for <duration>',
      'remove finished jobs and workflows after this long (initially 30d)',
      positiveDuration,
    )
    .option(
      '--keep-jobs <n>',
      'remove the oldest finished jobs beyond this many (initially 100000)',
      wholeNumber(100),
    )
    .option(
      '--keep-backups <n>',
      'how many daily backups to keep; 0 makes none (initially 7)',
      wholeNumber(0),
    )
    .addOption(
      new Option(
        '--record-week <state>',
        'record when this machine is off, asleep, in use and idle (initially on)',
      ).choices(['on', 'off']),
    )
    .examples('lull settings --keep-for 90d --keep-backups 14');
  command.handle<{ keepFor?: number; keepJobs?: number; keepBackups?: number; recordWeek?: 'on' | 'off' }>(
    async ({ session, options, printResult }) => {
      const { keepFor, recordWeek, ...counts } = options;
      const settings = await session.call('settings.set', {
        ...counts,
        keepForMs: keepFor,
        recordWeek: recordWeek && recordWeek === 'on',
      });
      printResult(settings, () =>
        fields([
          [
            'Finished jobs',
            `Kept for ${exactDuration(settings.keepForMs)}, up to ${formatCount(settings.keepJobs)}`,
          ],
          ['Daily backups', settings.keepBackups === 0 ? 'Off' : `The last ${settings.keepBackups} are kept`],
          ["Machine's week", settings.recordWeek ? 'Recorded' : 'Not recorded'],
        ]),
      );
    },
  );
}
