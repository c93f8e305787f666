import { formatTime, MAX_LATE_RUNS } from '../../contract/index.ts';
import { wholeNumber } from '../input/arguments.ts';
import { printNote, table } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

export function registerLate(program: LullCommand): void {
  const late = program
    .command('late')
    .description('list the scheduled runs of the last 7 days that started late, and why')
    .option('--limit <n>', `list at most n, up to ${MAX_LATE_RUNS} (default: 20)`, wholeNumber(1))
    .examples('lull late', 'lull late --limit 5 --json');
  late.handle<{ limit?: number }>(async ({ session, options, printResult }) => {
    const { items, more } = await session.call('receipts.late', { limit: options.limit });
    printResult(items, () =>
      items.length === 0
        ? 'No scheduled run started late in the last 7 days.'
        : table(items, [
            { title: 'JOB', cell: ({ jobId }) => String(jobId), align: 'right' },
            { title: 'SCHEDULE', cell: ({ schedule }) => schedule },
            { title: 'DUE', cell: ({ receipt, zone }) => formatTime(receipt.dueAt, zone) },
            { title: 'WHY', cell: ({ receipt }) => receipt.summary },
          ]),
    );
    if (more) printNote(`These are the latest ${items.length}. Earlier runs were late too.`);
  });
}
