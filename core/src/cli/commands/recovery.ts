import {
  describeRecovery,
  describeRecoveryAction,
  describeRecoveryCause,
  formatCount,
  formatTime,
  LullError,
} from '../../contract/index.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { printable, printNote, table } from '../output/printing.ts';
import { START_AN_ENGINE } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

export function registerRecovery(program: LullCommand): void {
  const recover = program
    .command('recover')
    .summary('recover the jobs that were running at a crash')
    .description(
      'Adopt commands that outlived an engine, and requeue lost jobs. It is safe to run at any time.',
    )
    .examples('lull recover');
  recover.handle(async ({ session, printResult }) => {
    const recovery = await session.call('recoveries.run', {});
    const { items, next } = await session.call('recoveries.items', { id: recovery.id });
    const jobs = table(items, [
      { title: 'JOB', cell: (item) => String(item.jobId), align: 'right' },
      { title: 'ACTION', cell: (item) => describeRecoveryAction(item.action) },
      { title: 'NAME', cell: (item) => item.name, shrinks: true },
      { title: 'NOTE', cell: (item) => item.note },
    ]);
    const details = items.length > 0 ? `\n\n${jobs}${next ? '\n…' : ''}` : '';
    printResult(recovery, () => printable(describeRecovery(recovery)) + details);
    if (recovery.error)
      throw new LullError('unavailable', 'The recovery was cut short.', 'Remove the cause and run it again.');
    if (!session.hasEngine && items.length + recovery.timers.fired > 0)
      printNote(`No engine is running, so the recovered work cannot continue yet. ${START_AN_ENGINE}`);
  });

  const recoveries = program
    .command('recoveries')
    .description('list past recoveries, newest first')
    .limitOptions()
    .examples('lull recoveries --limit 5');
  recoveries.handle<ListOptions>(async ({ session, options, printResult }) => {
    const found = await readPages(options, (paging) => session.call('recoveries.list', paging));
    printResult(found, () =>
      found.length === 0
        ? 'No recovery has run yet. One runs each time an engine starts.'
        : table(found, [
            { title: 'WHEN', cell: (recovery) => formatTime(recovery.at) },
            { title: 'CAUSE', cell: describeRecoveryCause },
            { title: 'ADOPTED', cell: (recovery) => formatCount(recovery.adopted), align: 'right' },
            { title: 'RECLAIMED', cell: (recovery) => formatCount(recovery.reclaimed), align: 'right' },
            { title: 'CANCELLED', cell: (recovery) => formatCount(recovery.reaped), align: 'right' },
            {
              title: 'TIMERS',
              cell: ({ timers }) =>
                timers.due > 0 ? `${formatCount(timers.fired)} fired of ${formatCount(timers.due)}` : '0',
              align: 'right',
            },
            {
              title: '',
              cell: ({ error }) => (error ? { text: `Cut short: ${error}`, colour: 'red' } : ''),
              shrinks: true,
            },
          ]),
    );
  });
}
