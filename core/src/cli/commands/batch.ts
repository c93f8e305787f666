import { resolve } from 'node:path';
import type { Command } from 'commander';
import {
  BATCH_STATE_WORDS,
  formatBatchPace,
  formatBatchProgress,
  formatCommand,
  formatCount,
  MAX_PAGE,
  plural,
  type Batch,
  type BatchPreview,
  type BatchSpec,
} from '../../contract/index.ts';
import { act, noteIfNoEngine } from '../action.ts';
import { repeated, withExamples } from '../arguments.ts';
import { commandWords, toJobSpec, withCommandOptions, type JobFlags } from '../job-options.ts';
import { readPages, withListOptions, type ListOptions } from '../listing.ts';
import { fields, note, plain, table } from '../printing.ts';
import { ProgressLine } from '../progress-line.ts';
import type { Session } from '../session.ts';

interface EachFlags extends JobFlags, ListOptions, Pick<BatchSpec, 'hidden' | 'watch' | 'again'> {
  glob?: string[];
  exclude?: string[];
  dryRun?: boolean;
  try?: boolean;
}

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

function noteProblems({ problems, problemCount }: Pick<Batch, 'problems' | 'problemCount'>): void {
  for (const { path, message } of problems) note(`Left out ${plain(path)}: ${message}.`);
  if (problemCount > problems.length) note(`And ${formatCount(problemCount - problems.length)} more.`);
}

function describePreview({ matched, toRun, samples }: BatchPreview): string {
  const more = toRun > samples.length ? [`… and ${formatCount(toRun - samples.length)} more`] : [];
  return [
    ...samples.map(({ command }) => plain(command)),
    ...more,
    `${plural(matched, 'file matches', 'files match')}, and ${formatCount(toRun)} would run.`,
  ].join('\n');
}

async function seeScanThrough(session: Session, started: Batch): Promise<Batch> {
  const progress = new ProgressLine();
  let batch = started;
  try {
    while (batch.state === 'scanning') {
      progress.show(`Scanning: ${plural(batch.taken, 'job')} added`);
      batch = await session.call('batches.scan', { name: batch.name });
    }
  } finally {
    progress.end();
  }
  noteProblems(batch);
  if (batch.warning) note(`The batch is paused. ${batch.warning}`);
  return batch;
}

function describePass({ name, taken, total, queue, spec, warning }: Batch): string {
  const none = warning
    ? 'paused'
    : total === 0
      ? 'no file matches'
      : 'no file is new, changed or failed. To take all of them, add --again';
  const found =
    taken > 0
      ? `added ${plural(taken, 'job')} to queue "${queue}"`
      : spec.watch
        ? 'nothing to take yet'
        : none;
  return plain(
    `Batch "${name}": ${found}.${spec.watch ? ' Files are taken once they have stopped growing.' : ''}`,
  );
}

function registerEach(program: Command, argv: string[]): void {
  const each = program
    .command('each')
    .summary('run a command on each file of a folder')
    .description(
      'Add one job for each file. Run again, it takes only new, changed and failed files.\n{} stands for the path; {dir}, {name}, {stem} and {rel} for its parts.',
    )
    .usage('<folder> [options] -- <command...>')
    .argument('<folder>')
    .argument('[command...]')
    .option('--glob <pattern>', 'only such files; with no slash, at any depth; repeatable', repeated)
    .option('--exclude <pattern>', 'leave out such files and folders; repeatable', repeated)
    .option('--hidden', 'also those whose name starts with a dot')
    .option('--watch', 'go on taking files as they arrive')
    .option('--again', 'also take the files that are done')
    .option('--try', 'run just one file now, in the default queue')
    .option('--dry-run', 'print the commands, and add nothing');
  withExamples(
    withCommandOptions(withListOptions(each)),
    "lull each Photos --glob '*.jpg' --exclude '*-small.jpg' --queue idle -- convert {} -resize 50% {dir}/{stem}-small.jpg",
    "lull each Inbox --glob '*.pdf' --watch -- pdftotext {}",
  );

  act<EachFlags>(each, async ({ session, args: [folder = '', ...rest], options, answer }) => {
    const { name, hidden, watch, again } = options;
    // Tab completion gives a path from here, and a pattern counts from the folder.
    const prefix = `${folder.replace(/\/+$/, '')}/`;
    const [globs, excludes] = [options.glob, options.exclude].map((patterns) =>
      patterns?.map((pattern) =>
        pattern.startsWith(prefix) ? `./${pattern.slice(prefix.length)}` : pattern,
      ),
    );
    const job = await toJobSpec(
      { ...options, name: undefined },
      commandWords(argv, rest, 'lull each Photos --glob "*.jpg"'),
    );
    const spec = {
      name,
      folder: folder.startsWith('~') ? folder : resolve(folder),
      globs,
      excludes,
      hidden,
      watch,
      again,
      job,
    };
    const samples = options.all ? MAX_PAGE : Math.min(options.limit, MAX_PAGE);
    const preview = await session.call('batches.preview', {
      ...spec,
      ...(options.dryRun ? { samples } : { samples: 0, withinMs: 1 }),
    });
    for (const warning of preview.warnings) note(`Warning: ${warning}`);
    if (options.dryRun) {
      noteProblems(preview);
      return answer(preview, () => describePreview(preview));
    }
    if (options.try) {
      const tried = await session.call('batches.try', spec);
      answer(tried, () =>
        plain(`Added job ${tried.id} for ${tried.name}. To watch it: lull logs ${tried.id} --follow`),
      );
    } else {
      if (preview.exists && !watch && (await session.call('batches.get', { name: preview.name })).spec.watch)
        note('Without --watch, the batch stops watching its folder.');
      const batch = await seeScanThrough(session, await session.call('batches.start', spec));
      answer(batch, () => describePass(batch));
    }
    noteIfNoEngine(session);
  });
}

export function registerBatch(program: Command, argv: string[]): void {
  registerEach(program, argv);
  const batch = withExamples(
    program.command('batch').description('list, pause, cancel and retry batches'),
    'lull batch list',
    'lull batch retry Photos',
  );
  const named = (verb: string, description: string): Command =>
    withExamples(
      batch.command(verb).description(description).argument('<name>'),
      `lull batch ${verb} Photos`,
    );

  const list = withListOptions(batch.command('list').description('list the batches, newest first'));
  act<ListOptions>(withExamples(list, 'lull batch list'), async ({ session, options, answer }) => {
    const found = await readPages(options, (paging) => session.call('batches.list', paging));
    answer(found, () =>
      found.length > 0 ? batchTable(found) : 'No batches yet. To start one: lull each --help',
    );
  });

  act(
    named('show', 'show a batch, and what it had to leave out'),
    async ({ session, args: [name = ''], answer }) => {
      const found = await session.call('batches.get', { name });
      const { spec, counts } = found;
      answer(found, () =>
        fields([
          ['Batch', name],
          ['State', BATCH_STATE_WORDS[found.state]],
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
    },
  );

  for (const [verb, description, done] of [
    ['pause', 'start no more of its jobs; running ones finish', 'Paused'],
    ['resume', 'go on with a paused or cancelled batch', 'Resumed'],
    ['cancel', 'cancel its unfinished jobs, and stop watching', 'Cancelled'],
    ['remove', 'forget which files it has done; its jobs stay', 'Removed'],
  ] as const) {
    act(named(verb, description), async ({ session, args: [name = ''], answer }) => {
      const changed = await session.call(`batches.${verb}`, { name });
      answer(
        verb === 'resume' ? await seeScanThrough(session, changed) : changed,
        () => `${done} batch "${name}".`,
      );
    });
  }

  act(named('retry', 'run only its failed files again'), async ({ session, args: [name = ''], answer }) => {
    const result = await session.call('batches.retry', { name });
    answer(result, () =>
      result.retried > 0
        ? `Added ${plural(result.retried, 'job')} for the files that failed.`
        : 'No file has failed.',
    );
    if (result.retried > 0) noteIfNoEngine(session);
  });
}
