import {
  describeBatchState,
  formatBatchPace,
  formatBatchProgress,
  formatCommand,
  formatCount,
  plural,
  type Batch,
} from '../../contract/index.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { fields, table } from '../output/printing.ts';
import { noteProblems, waitForScan } from '../session/batch-scan.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

const detailOf = (batch: Batch): string =>
  batch.warning ?? (batch.waitingFor ? `Waiting for ${batch.waitingFor}` : formatBatchPace(batch));

function batchTable(batches: Batch[]): string {
  return table(batches, [
    { title: 'BATCH', cell: (batch) => batch.name, shrinks: true },
    { title: 'STATE', cell: (batch) => batch.state },
    { title: 'DONE', cell: formatBatchProgress, align: 'right' },
    { title: 'FAILED', cell: (batch) => formatCount(batch.counts.failed), align: 'right' },
    { title: 'LEFT OUT', cell: (batch) => formatCount(batch.problemCount), align: 'right' },
    { title: 'QUEUE', cell: (batch) => batch.queue, shrinks: true },
    { title: 'DETAIL', cell: detailOf, shrinks: true },
  ]);
}

export function registerBatch(program: LullCommand): void {
  const batch = program
    .command('batch')
    .description('list, pause, cancel and retry batches')
    .examples('lull batch list', 'lull batch retry Photos');
  const named = batch.verbsOn('<name>', 'Photos');

  const list = batch
    .command('list')
    .description('list the batches, newest first')
    .option('--search <text>', 'only those with this in their name')
    .limitOptions()
    .examples('lull batch list');
  list.handle<ListOptions & { search?: string }>(async ({ session, options, printResult }) => {
    const { search } = options;
    const found = await readPages(options, (paging) => session.call('batches.list', { search, ...paging }));
    const none = search ? 'No batch matches.' : 'No batches yet. To start one: lull each --help';
    printResult(found, () => (found.length > 0 ? batchTable(found) : none));
  });

  const show = named('show', 'show a batch, and the paths that it left out');
  show.handle(async ({ session, args: [name = ''], printResult }) => {
    const found = await session.call('batches.get', { name });
    const { spec, counts } = found;
    printResult(found, () =>
      fields([
        ['Batch', name],
        ['State', describeBatchState(found)],
        ['Detail', detailOf(found)],
        ['Done', `${formatBatchProgress(found)}, of which ${formatCount(counts.failed)} failed`],
        ['Folder', found.folder],
        ['Files', spec.globs?.join('  ')],
        ['Except', spec.excludes?.join('  ')],
        ['Command', formatCommand(spec.job.command ?? '')],
        ['Queue', found.queue],
      ]),
    );
    noteProblems(found);
  });

  for (const [verb, description, done] of [
    ['pause', 'start no more of its jobs; running ones finish', 'Paused'],
    ['resume', 'continue a paused or cancelled batch', 'Resumed'],
    ['cancel', 'cancel its unfinished jobs, and stop watching', 'Cancelled'],
    ['remove', 'delete a batch and its record of finished files; its jobs are kept', 'Removed'],
  ] as const) {
    named(verb, description).handle(async ({ session, args: [name = ''], printResult }) => {
      const changed = await session.call(`batches.${verb}`, { name });
      const result = verb === 'resume' ? await waitForScan(session, changed) : changed;
      printResult(result, () => `${done} batch "${name}".`);
    });
  }

  const retry = named('retry', 'run only its failed files again');
  retry.handle(async ({ session, args: [name = ''], printResult }) => {
    const result = await session.call('batches.retry', { name });
    printResult(result, () =>
      result.retried > 0
        ? `Added ${plural(result.retried, 'job')} for the files that failed.`
        : 'No file has failed.',
    );
    if (result.retried > 0) noteIfNoEngine(session);
  });
}
