import { resolve } from 'node:path';
import {
  countRefused,
  describeBatchAction,
  describeBatchRetry,
  describeBatchSource,
  describeBatchState,
  describeBatchWork,
  describeEarlier,
  describeJob,
  describeListOrigin,
  describeOptions,
  describePassCounts,
  describePassHook,
  describePassResult,
  describeRepeats,
  describeResultCounts,
  FILE_FILTERS,
  HALT_AFTER,
  formatBatchPercent,
  formatBatchProgress,
  formatCount,
  formatTime,
  isList,
  itemNoun,
  LIST_SETTINGS,
  listBatchWarnings,
  optionValuesOf,
  plural,
  type Batch,
  type Job,
} from '../../contract/index.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { adviseOnCancelled, batchCommand, describeSaved, listBatchAdvice } from '../output/batch-changes.ts';
import { needsInWords, optionFields } from '../output/option-fields.ts';
import { fields, printable, printNote, table } from '../output/printing.ts';
import { noteProblems, waitForScan } from '../session/batch-scan.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

function detailOf(batch: Batch): string {
  const { warning, earlier } = batch;
  if (warning) return warning;
  return (
    describeBatchWork(batch) ||
    (earlier > 0 ? describeEarlier(earlier, itemNoun(batch.spec)) : listBatchWarnings(batch).join('; '))
  );
}

function describeFiles(batch: Batch): string {
  const { running, paused, pending, failed, cancelled } = batch.tally;
  const rest = {
    'with an earlier command': batch.earlier,
    running,
    paused,
    waiting: pending,
    failed,
    refused: countRefused(batch, itemNoun(batch.spec)),
    cancelled,
  };
  const parts = Object.entries(rest).flatMap(([what, count]) =>
    count > 0 ? [`${formatCount(count)} ${what}`] : [],
  );
  return [formatBatchProgress(batch) + describeResultCounts(batch), ...parts].join(', ');
}

const RUNNING_SHOWN = 10;

function runningFields(jobs: Job[]): [string, string][] {
  return jobs.map((job, index) => [index === 0 ? 'Started' : '', `${job.name}  ${describeJob(job)}`.trim()]);
}

function listFields({ spec: { from = '', zero, colsep }, list }: Batch): [string, string][] {
  const repeats = list?.repeats ? `. ${describeRepeats(list.repeats)}` : '';
  return [
    ['List', describeListOrigin(from)],
    ['Last given', list ? plural(list.lines, 'line') + repeats : ''],
    ...describeOptions(LIST_SETTINGS, { zero: zero || null, colsep }),
  ];
}

function passFields(batch: Batch): [string, string | null][] {
  const { openPass, lastPass } = batch;
  const hook = lastPass?.hook;
  return [
    ['This pass', openPass && `Began ${formatTime(openPass.beganAt)}`],
    [
      'Last pass',
      lastPass &&
        `${describePassResult(batch, lastPass)}, ${formatTime(lastPass.endedAt)}: ${describePassCounts(batch, lastPass)}`,
    ],
    ['Hook', hook ? describePassHook(hook) : null],
    ['Hook output', hook?.tail ?? null],
  ];
}

function batchTable(batches: Batch[]): string {
  return table(batches, [
    { title: 'BATCH', cell: (batch) => batch.name, shrinks: true },
    { title: 'STATE', cell: (batch) => describeBatchState(batch).toLowerCase() },
    { title: 'DONE', cell: formatBatchProgress, align: 'right' },
    { title: 'FAILED', cell: (batch) => formatCount(batch.counts.failed), align: 'right' },
    { title: 'CANCELLED', cell: (batch) => formatCount(batch.counts.cancelled), align: 'right' },
    { title: 'LEFT OUT', cell: (batch) => formatCount(batch.problemCount), align: 'right' },
    { title: 'QUEUE', cell: (batch) => batch.queue, shrinks: true },
    { title: 'DETAIL', cell: detailOf, shrinks: true },
  ]);
}

function describeResumed({ name, state }: Batch, { taken }: Batch): string {
  if (state === 'cancelled') return `Resumed batch "${name}", and added ${plural(taken, 'job')}.`;
  return state === 'paused'
    ? `Resumed batch "${name}".`
    : `Batch "${name}" is neither paused nor cancelled, so nothing changed.`;
}

export function registerBatch(program: LullCommand): void {
  const batch = program
    .command('batch')
    .description('list, pause, cancel, retry and move batches')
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

  const show = named('show', 'show a batch, and the paths or lines that it left out');
  show.handle(async ({ session, args: [name = ''], printResult }) => {
    const found = await session.call('batches.get', { name });
    const { spec } = found;
    const running = await session.call('jobs.list', {
      batch: name,
      states: ['running'],
      limit: RUNNING_SHOWN,
    });
    printResult(found, () =>
      fields([
        ['Batch', name],
        ['State', describeBatchState(found)],
        ['Detail', detailOf(found)],
        ['Done', describeFiles(found)],
        ['Progress', formatBatchPercent(found)],
        ...runningFields(running.items.toReversed()),
        ...passFields(found),
        ...(isList(spec) ? listFields(found) : [['Folder', found.folder] as [string, string]]),
        ['Files', spec.globs?.join('  ')],
        ['Except', spec.excludes?.join('  ')],
        ...describeOptions(FILE_FILTERS, spec),
        [spec.job.http ? 'Request' : 'Command', describeBatchAction(spec.job)],
        ['Results in', found.resultsFolder],
        ['Overwrite', spec.overwrite ? 'Yes' : null],
        ['Runs in', isList(spec) ? found.folder : spec.job.cwd],
        ...optionFields({
          ...optionValuesOf(spec.job),
          method: null,
          ...needsInWords(spec.job, spec.job.cwd ?? found.folder),
          cwd: null,
          queue: null,
        }),
        ['Halt after', spec.haltAfter === undefined ? null : HALT_AFTER.describe(spec.haltAfter)],
        ['Queue', found.queue],
        ['Config file', describeBatchSource(found)],
      ]),
    );
    noteProblems(found);
    for (const line of listBatchAdvice(found)) printNote(line);
  });

  for (const [verb, description, done] of [
    ['pause', 'start no more of its jobs; running ones finish', 'Paused'],
    ['cancel', 'cancel its unfinished jobs, and stop watching', 'Cancelled'],
    ['remove', 'delete a batch and its record of finished files or lines; its jobs are kept', 'Removed'],
  ] as const) {
    named(verb, description).handle(async ({ session, args: [name = ''], printResult }) => {
      printResult(await session.call(`batches.${verb}`, { name }), () => `${done} batch "${name}".`);
    });
  }

  const resume = named('resume', 'continue a paused or cancelled batch');
  resume.handle(async ({ session, args: [name = ''], printResult }) => {
    const before = await session.call('batches.get', { name });
    const result = await waitForScan(session, await session.call('batches.resume', { name }));
    printResult(result, () => describeResumed(before, result));
    for (const line of adviseOnCancelled(result)) printNote(line);
  });

  const retry = named('retry', 'run only its failed files or lines again');
  retry.handle(async ({ session, args: [name = ''], printResult }) => {
    const result = await session.call('batches.retry', { name });
    printResult(result, () => describeBatchRetry(result));
    for (const line of adviseOnCancelled(result)) printNote(line);
    if (result.retried === 0) return;
    if ((await session.call('batches.get', { name })).state === 'paused')
      printNote(printable(`The batch is paused. To run them: ${batchCommand('resume', name)}`));
    noteIfNoEngine(session);
  });

  const redo = named('redo', 'run again the files or lines that were done with an earlier command');
  redo.handle(async ({ session, args: [name = ''], printResult }) => {
    const result = await session.call('batches.redo', { name });
    printResult(result, () =>
      result.redone > 0
        ? `Added ${plural(result.redone, 'job')} for the ${itemNoun(result.spec)}s of an earlier command.`
        : `No ${itemNoun(result.spec)} of an earlier command is left to redo.`,
    );
    if (result.redone > 0) noteIfNoEngine(session);
  });

  const move = named(
    'move',
    'point it at the new place of its folder; done files stay done',
    'Photos ~/Pictures/Photos',
  );
  move.argument('<folder>').handle(async ({ session, args: [name = '', given = ''], printResult }) => {
    const folder = given.startsWith('~') ? given : resolve(given);
    const saved = await session.call('batches.move', { name, folder });
    const result = { ...saved, ...(await waitForScan(session, saved)) };
    printResult(result, () =>
      [printable(`Batch "${name}" now uses ${result.folder}.`), ...describeSaved(saved)].join('\n'),
    );
    if (result.counts.pending > 0) noteIfNoEngine(session);
  });
}
