import { limitList, type ListOptions } from '../input/listing.ts';
import { dayTable, describeHistory, runTable } from '../output/schedule-history-text.ts';
import type { LullCommand } from './lull-command.ts';

export function registerHistory(schedule: LullCommand): void {
  const history = schedule
    .command('history')
    .description('show the duration, CPU time and memory of its runs, which outlast its jobs')
    .argument('<name>')
    .option('--days', 'list the means of each day, and not each run')
    .limitOptions()
    .examples('lull schedule history backup', 'lull schedule history backup --days --all');
  history.handle<ListOptions & { days?: boolean }>(
    async ({ session, args: [name = ''], options, printResult }) => {
      const found = await session.call('schedules.history', { name });
      const { runs, days, zone } = found;
      // The JSON always has both lists, and the limit cuts the one that was asked for.
      const shown = options.days
        ? { ...found, days: limitList(options, days) }
        : { ...found, runs: limitList(options, runs) };
      printResult(shown, () =>
        runs.length === 0
          ? `No job of schedule "${name}" has succeeded or failed yet.`
          : `${describeHistory(shown)}\n\n${options.days ? dayTable(shown.days) : runTable(shown.runs, zone)}`,
      );
    },
  );
}
