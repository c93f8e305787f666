import { resolve } from 'node:path';
import {
  BATCH_SETTINGS,
  describeBatchChange,
  describeEarlier,
  FILE_FILTERS,
  formatCount,
  listOptions,
  MAX_PAGE,
  plural,
  type BatchPreview,
  type BatchSaved,
  type BatchSpec,
} from '../../contract/index.ts';
import { repeated } from '../input/arguments.ts';
import { withCommandOptions, type JobFlags } from '../input/job-options.ts';
import { commandWords, toJobSpec } from '../input/job-spec.ts';
import type { ListOptions } from '../input/listing.ts';
import { readOptionFlags, withOptionFlags } from '../input/option-flags.ts';
import { batchCommand, describeSaved, listBatchAdvice } from '../output/batch-changes.ts';
import { printable, printNote, printWarnings } from '../output/printing.ts';
import { noteMoved, noteProblems, waitForScan } from '../session/batch-scan.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

interface EachFlags
  extends
    JobFlags,
    ListOptions,
    Pick<BatchSpec, 'name' | 'hidden' | 'watch' | 'again' | 'redoMoved' | 'overwrite'> {
  glob?: string[];
  exclude?: string[];
  dryRun?: boolean;
  try?: boolean;
  redo?: boolean;
}

function describePreview({
  name,
  matched,
  filtered,
  toRun,
  samples,
  changes,
  toUpdate,
  earlier,
}: BatchPreview): string {
  const more = toRun > samples.length ? [`… and ${formatCount(toRun - samples.length)} more`] : [];
  return [
    ...samples.map(({ command }) => printable(command)),
    ...more,
    `${plural(matched, 'file matches', 'files match')}, and ${formatCount(toRun)} would run.`,
    ...(filtered > 0 ? [`${plural(filtered, 'other is', 'others are')} left out by age or size.`] : []),
    ...(changes.length > 0 ? [printable(`It would change batch "${name}":`)] : []),
    ...changes.map((change) => `  ${printable(describeBatchChange(change))}`),
    ...(toUpdate > 0 ? [`${plural(toUpdate, 'waiting job')} would take the changes.`] : []),
    ...(earlier > 0 ? [`${describeEarlier(earlier)}, which only --redo runs again.`] : []),
  ].join('\n');
}

/** A new batch starts from nothing, which the user may not have meant. */
function noteRelatedBatches({ name, sameFolder, maybeMoved: [moved] }: BatchPreview): void {
  const others = sameFolder.map((other) => `"${other}"`).join(', ');
  if (others)
    printNote(
      printable(
        `"${name}" is a new batch beside ${others} on this folder. To change one of those, give its --name.`,
      ),
    );
  if (moved === undefined) return;
  const fix = `${batchCommand('move', moved)} FOLDER`;
  printNote(
    printable(
      `Batch "${moved}" has this command, and its folder is missing. If it moved here, this keeps its done files: ${fix}`,
    ),
  );
}

function describePass({ name, taken, total, queue, spec, warning, redone, state }: BatchSaved): string {
  const none = warning
    ? 'paused'
    : state === 'scanning'
      ? 'no file found so far'
      : total === 0
        ? 'no file matches'
        : redone > 0
          ? 'only earlier files are to be redone'
          : 'no file is new, changed or failed. To take all of them, add --again';
  const found =
    taken > 0
      ? `added ${plural(taken, 'job')} to queue "${queue}"`
      : spec.watch
        ? 'nothing to take yet'
        : none;
  return printable(
    `Batch "${name}": ${found}.${spec.watch ? ' Files are taken once they have stopped growing.' : ''}`,
  );
}

export function registerEach(program: LullCommand, argv: string[]): void {
  const each = program
    .command('each')
    .summary('run a command on each file of a folder')
    .description(
      'Add one job for each file. Run again, it takes only new, changed and failed files.\n{} stands for the path; {dir}, {name}, {stem} and {rel} for its parts.',
    )
    .usage('<folder> [options] -- <command...>')
    .argument('<folder>')
    .argument('[command...]')
    .option(
      '--glob <pattern>',
      'take only matching files; a pattern with no slash matches at any depth; repeatable',
      repeated,
    )
    .option('--exclude <pattern>', 'leave out matching files and folders; repeatable', repeated)
    .option('--hidden', 'also take files whose name starts with a dot')
    .option('--watch', 'keep taking files as they arrive')
    .option('--again', 'also take the files that are done')
    .option('--redo', 'also take the files that were done with an earlier command')
    .option('--redo-moved', 'take a done file again when it is moved or renamed')
    .option('--overwrite', BATCH_SETTINGS.overwrite.help)
    .option('--try', 'run just one file now, in the default queue')
    .option('--dry-run', 'print the commands, and add nothing');
  withOptionFlags(each.limitOptions(), 'Age and size:', listOptions(FILE_FILTERS));
  withCommandOptions(each).examples(
    "lull each Photos --glob '*.jpg' --exclude '*-small.jpg' --queue idle -- convert {} -resize 50% {dir}/{stem}-small.jpg",
    "lull each Inbox --glob '*.pdf' --watch -- pdftotext {}",
  );

  each.handle<EachFlags>(async ({ session, args: [folder = '', ...rest], options, printResult }) => {
    const { name, hidden, watch, again, redoMoved, overwrite } = options;
    // Each call gives all of a batch's settings, so `none` is the same as leaving a filter out.
    const filters = Object.entries(readOptionFlags(FILE_FILTERS, options)).filter(
      ([, value]) => value !== null,
    );
    // Tab completion gives a path from the current folder, but a pattern is relative to the batch's folder.
    const prefix = `${folder.replace(/\/+$/, '')}/`;
    const [globs, excludes] = [options.glob, options.exclude].map((patterns) =>
      patterns?.map((pattern) =>
        pattern.startsWith(prefix) ? `./${pattern.slice(prefix.length)}` : pattern,
      ),
    );
    const job = await toJobSpec(
      // A batch is known by its real folder, so its command must not follow a link to another.
      { cwd: process.cwd(), ...options, name: undefined },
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
      redoMoved,
      overwrite,
      ...Object.fromEntries(filters),
      job,
    };
    const samples = options.all ? MAX_PAGE : Math.min(options.limit, MAX_PAGE);
    const preview = await session.call('batches.preview', {
      ...spec,
      ...(options.dryRun ? { samples } : { samples: 0, withinMs: 1 }),
    });
    const warnings = [...preview.warnings, ...(await session.call('jobs.check', { job })).warnings];
    printWarnings(warnings);
    noteRelatedBatches(preview);
    if (
      preview.exists &&
      !options.try &&
      (await session.call('batches.get', { name: preview.name })).state === 'paused'
    )
      printNote(printable(`Batch "${preview.name}" is paused, and a new pass resumes it.`));
    if (options.dryRun) {
      noteProblems(preview);
      noteMoved(preview);
      if (preview.hungMount !== null)
        printNote(
          `The drive or share at ${printable(preview.hungMount)} does not answer, so its files are not counted.`,
        );
      return printResult({ ...preview, warnings }, () => describePreview(preview));
    }
    if (options.try) {
      const tried = await session.call('batches.try', spec);
      printResult({ ...tried, warnings }, () =>
        printable(`Added job ${tried.id} for ${tried.name}. To watch it: lull logs ${tried.id} --follow`),
      );
      if (tried.batch === null)
        printNote('The batch does not count this run, which may overwrite its own result for the file.');
    } else {
      const saved = await session.call('batches.start', { ...spec, redo: options.redo });
      if (!watch && saved.changes.some(({ field }) => field === 'watch'))
        printNote('Without --watch, the batch stops watching its folder.');
      const batch = { ...saved, ...(await waitForScan(session, saved)) };
      printResult({ ...batch, warnings }, () => [describePass(batch), ...describeSaved(batch)].join('\n'));
      if (batch.source !== null && saved.changes.length > 0)
        printNote(
          printable(`${batch.source} declares this batch. Applying that file again undoes these changes.`),
        );
      for (const line of listBatchAdvice(batch)) printNote(line);
    }
    noteIfNoEngine(session);
  });
}
