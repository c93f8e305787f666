import { resolve } from 'node:path';
import { Option } from 'commander';
import {
  describeRepeat,
  describeSinceBackup,
  formatBytes,
  formatCount,
  formatTime,
  LullError,
  plural,
  type Restoration,
} from '../../contract/index.ts';
import { limitList, type ListOptions } from '../input/listing.ts';
import { printable, table } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

const countPaused = ({ queues, schedules }: Restoration): string =>
  `${plural(queues.length, 'queue')} and ${plural(schedules.length, 'schedule')}`;

export function describePausedByRestore(restoration: Restoration): string {
  const repeated = restoration.sinceBackup?.repeated ?? 0;
  const repeats = repeated > 0 ? ` A resume would repeat ${plural(repeated, 'job')}.` : '';
  return `A restore has paused ${countPaused(restoration)}.${repeats} Look at lull jobs, then: lull restore --resume`;
}

const MAX_REPEATS_SHOWN = 20;

function describeRepeats(restoration: Restoration): string[] {
  const { repeated = 0, repeats = [] } = restoration.sinceBackup ?? {};
  const shown = repeats.slice(0, MAX_REPEATS_SHOWN).map((repeat) => `  ${describeRepeat(repeat)}`);
  const more = repeated > shown.length ? [`  and ${formatCount(repeated - shown.length)} more`] : [];
  const advice =
    repeated > 0
      ? ['Cancel what must not run twice: lull cancel JOB, lull workflow cancel ID or lull batch cancel NAME']
      : [];
  return [describeSinceBackup(restoration), ...shown, ...more, ...advice];
}

function describeRestoration(restoration: Restoration): string {
  const { file, setAside } = restoration;
  return [
    file === null ? 'Lull has a new, empty catalog.' : `Restored ${file}.`,
    setAside && `The earlier catalog is in ${setAside}.`,
    ...(file === null ? [] : [...describeRepeats(restoration), describePausedByRestore(restoration)]),
  ]
    .flatMap((line) => (line ? printable(line) : []))
    .join('\n');
}

function pathOf(file: string): string {
  if (file !== '-') return resolve(file);
  throw new LullError('invalid', 'A backup cannot go through standard input or output.', 'Give a file.');
}

export function registerBackup(program: LullCommand): void {
  const backup = program
    .command('backup')
    .summary('copy the catalog while jobs keep running')
    .description(
      'Copy the catalog while jobs keep running, and check the copy. It holds everything except the output of runs.',
    )
    .argument('[file]', 'a file or folder; by default, the data folder')
    .examples('lull backup lull-backup.db', 'lull backup');
  backup.handle(async ({ session, args: [file], printResult }) => {
    const made = await session.call('backups.create', { file: file && pathOf(file) });
    printResult(made, () => printable(`Backed up ${formatBytes(made.bytes)} to ${made.file}.`));
  });

  const backups = program
    .command('backups')
    .description('list the backups in the data folder')
    .limitOptions()
    .examples('lull backups');
  backups.handle<ListOptions>(async ({ session, options, printResult }) => {
    const found = limitList(options, await session.call('backups.list', {}));
    printResult(found, () =>
      found.length === 0
        ? 'There is no backup yet. A running engine makes one each day. To make one now: lull backup'
        : table(found, [
            { title: 'MADE', cell: ({ at }) => formatTime(at) },
            { title: 'KIND', cell: ({ manual }) => (manual ? 'manual' : 'daily') },
            { title: 'SIZE', cell: ({ bytes }) => formatBytes(bytes), align: 'right' },
            { title: 'FILE', cell: ({ file }) => file },
          ]),
    );
  });

  const restore = program
    .command('restore')
    .summary('replace the catalog with a backup')
    .description(
      'Interrupt running jobs, move the catalog aside and replace it with a backup. The restored queues and schedules are paused.',
    )
    .argument('[file]')
    .addOption(new Option('--empty', 'start with an empty catalog instead of a backup').conflicts('resume'))
    .option('--resume', 'resume what the last restore paused')
    .examples('lull restore lull-backup.db', 'lull restore --resume');
  restore.handle<{ empty?: boolean; resume?: boolean }>(
    async ({ session, args: [file], options, printResult }) => {
      if ((file === undefined) !== Boolean(options.empty ?? options.resume))
        throw new LullError(
          'invalid',
          'Give one of a file, --empty and --resume.',
          'To list the backups: lull backups',
        );
      if (options.resume) {
        const resumed = await session.call('backups.resume', {});
        return printResult(resumed, () =>
          resumed ? `Resumed ${countPaused(resumed)}.` : 'Nothing is paused by a restore.',
        );
      }
      const restoration = await session.call('backups.restore', {
        file: file === undefined ? null : pathOf(file),
      });
      printResult(restoration, () => describeRestoration(restoration));
    },
  );
}
