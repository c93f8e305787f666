import {
  describeMakeUps,
  formatStillMissed,
  formatTime,
  LullError,
  plural,
  REASON_WORDS,
  type MissedRange,
} from '../../contract/index.ts';
import { parseId, wholeNumber } from '../input/arguments.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { printWarnings, table } from '../output/printing.ts';
import { describeRunsAdded } from '../output/schedule-text.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

type MissedFlags = ListOptions & { schedule?: string; open?: boolean; csv?: boolean };

const parseRangeId = (text: string): number => parseId(text, "a missed range's", 'lull missed');
const formatToMinute = (at: string, zone: string): string =>
  formatTime(at, zone).replace(/^(\S+ \d\d:\d\d):00/, '$1');

function describeStatus(range: MissedRange): string {
  return describeMakeUps(range) || (range.acknowledged ? 'acknowledged' : range.expected ? 'expected' : '');
}

function missedTable(ranges: MissedRange[]): string {
  return table(ranges, [
    { title: 'ID', cell: (range) => String(range.id), align: 'right' },
    { title: 'SCHEDULE', cell: (range) => range.schedule, shrinks: true },
    { title: 'MISSED', cell: formatStillMissed, align: 'right' },
    { title: 'FIRST', cell: (range) => formatToMinute(range.first, range.zone) },
    { title: 'LAST', cell: (range) => (range.count > 1 ? formatToMinute(range.last, range.zone) : '') },
    { title: 'CAUSE', cell: (range) => range.cause ?? '' },
    { title: 'REASON', cell: (range) => REASON_WORDS[range.reason], shrinks: true },
    { title: '', cell: describeStatus },
  ]);
}

export function registerMissed(program: LullCommand): void {
  const missed = program
    .command('missed')
    .description('list the occurrences that did not run, and why')
    .option('--schedule <name>', 'only those of this schedule')
    .option('--open', 'only those that ask for attention')
    .option('--csv', 'print all of them as CSV')
    .limitOptions()
    .examples('lull missed --schedule backup', 'lull missed run 4', 'lull missed --csv > missed.csv');
  missed.handle<MissedFlags>(async ({ session, options, json, printResult }) => {
    const filter = { schedule: options.schedule, open: options.open };
    if (options.csv && !json) return void process.stdout.write(await session.call('missed.csv', filter));
    const found = await readPages(options, (paging) => session.call('missed.list', { ...filter, ...paging }));
    printResult(found, () => (found.length > 0 ? missedTable(found) : 'There are no missed runs.'));
  });

  const run = missed
    .command('run')
    .description('run each occurrence of a range that is still missed')
    .argument('<id>')
    .option('--latest <n>', 'run only the latest n of them', wholeNumber(1))
    .examples('lull missed run 4 --latest 1');
  run.handle<{ latest?: number }>(async ({ session, args: [id = ''], options, printResult }) => {
    const result = await session.call('missed.run', { id: parseRangeId(id), ...options });
    printResult(result, () => describeRunsAdded(result));
    printWarnings(result.warnings);
    if (result.added > 0) noteIfNoEngine(session);
  });

  const acknowledge = missed
    .command('acknowledge')
    .description('mark ranges as seen: by id, by --schedule, or --all')
    .argument('[id...]')
    .examples('lull missed acknowledge 4 5', 'lull missed acknowledge --all');
  acknowledge.handle(async ({ session, args, printResult }) => {
    const { all, schedule } = missed.opts<{ all?: boolean; schedule?: string }>();
    if (args.length === 0 && !all && schedule === undefined) {
      throw new LullError('invalid', 'No range was given.', 'Give ids, --schedule NAME or --all.');
    }
    const which = args.length > 0 ? { ids: args.map(parseRangeId) } : { filter: { schedule } };
    const result = await session.call('missed.acknowledge', which);
    printResult(result, () => `Acknowledged ${plural(result.changed, 'range')}.`);
  });
}
