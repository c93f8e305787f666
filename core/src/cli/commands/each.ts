import { Option } from 'commander';
import {
  itemNoun,
  MAX_PAGE,
  type BatchPreview,
  type BatchSaved,
  type BatchSpec,
  type GivenLines,
  type Job,
} from '../../contract/index.ts';
import { openPipe, toBatchSpec, withBatchSettings, type BatchFlags } from '../input/batch-spec.ts';
import { withCommandOptions, withRequestOptions } from '../input/job-options.ts';
import type { ListOptions } from '../input/listing.ts';
import { withUnset } from '../input/option-flags.ts';
import { describeSaved, listBatchAdvice } from '../output/batch-changes.ts';
import { failIfRefused } from '../output/batch-results.ts';
import { describePass, describePreview, noteRelatedBatches } from '../output/batch-start.ts';
import { printable, printNote, printWarnings } from '../output/printing.ts';
import { noteMoved, noteProblems, waitForScan } from '../session/batch-scan.ts';
import { refuseLeftOff } from '../session/left-off.ts';
import { noteEffectsOfPass, refuseSecondBatch } from '../session/meant-batch.ts';
import { withSentLines } from '../session/send-lines.ts';
import { noteIfNoEngine } from '../session/session.ts';
import { reportAddedJob } from './added-job.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';
import { endOfPass } from './wait.ts';

type EachFlags = BatchFlags &
  ListOptions & { dryRun?: boolean; try?: boolean; redo?: boolean; wait?: boolean };
type Cli = ActionContext<EachFlags>;

type Outcome = { warnings: string[] } & ({ preview: BatchPreview } | { tried: Job } | { saved: BatchSaved });

/** Previews the batch, and unless that is all, tries or starts it. */
async function submit(
  { session, options }: Cli,
  spec: BatchSpec,
  lines?: GivenLines,
  stop?: AbortSignal,
): Promise<Outcome> {
  const given = { ...spec, lines, dropOthers: options.dropOthers };
  const samples = options.all ? MAX_PAGE : Math.min(options.limit, MAX_PAGE);
  const preview = await session.call('batches.preview', {
    ...given,
    ...(options.dryRun ? { samples } : { samples: 0, withinMs: 1 }),
  });
  const warnings = [...preview.warnings, ...(await session.call('jobs.check', { job: spec.job })).warnings];
  printWarnings(warnings);
  if (!options.try) {
    await refuseSecondBatch(session, given, preview);
    await refuseLeftOff(session, options, preview);
  }
  noteRelatedBatches(preview, itemNoun(spec));
  if (preview.exists && !options.try) await noteEffectsOfPass(session, given, preview);
  stop?.throwIfAborted();
  if (options.dryRun) return { warnings, preview };
  if (options.try) return { warnings, tried: await session.call('batches.try', given) };
  return { warnings, saved: await session.call('batches.start', { ...given, redo: options.redo }) };
}

function reportPreview({ printResult }: Cli, spec: BatchSpec, preview: BatchPreview): void {
  noteProblems(preview);
  failIfRefused(preview, spec);
  noteMoved(preview);
  if (preview.skipsResultsFolder)
    printNote(printable(`${preview.resultsFolder} holds the results, and is not read.`));
  if (preview.hungMount !== null)
    printNote(
      `The drive or share at ${printable(preview.hungMount)} does not answer, so its files are not counted.`,
    );
  printResult(preview, () => describePreview(preview, itemNoun(spec)));
}

function reportTrial(cli: Cli, spec: BatchSpec, tried: Job & { warnings: string[] }): Promise<void> {
  if (tried.batch === null)
    printNote(
      `The batch does not count this run, which may overwrite its own result for the ${itemNoun(spec)}.`,
    );
  const text = printable(
    `Added job ${tried.id} for ${tried.name}. To watch it: lull logs ${tried.id} --follow`,
  );
  // They have been printed already.
  const printResult: Cli['printResult'] = (value, words) =>
    cli.printResult({ ...(value as Job), warnings: tried.warnings }, words);
  return reportAddedJob({ ...cli, printResult }, { ...tried, warnings: [] }, text);
}

async function reportPass(
  { session, options, json, printResult }: Cli,
  saved: BatchSaved,
  printed: string[],
): Promise<void> {
  // The preview may have read only the start of a list.
  const late = saved.list?.warnings.filter((warning) => !printed.includes(warning)) ?? [];
  printWarnings(late);
  if (!saved.spec.watch && saved.changes.some(({ field }) => field === 'watch'))
    printNote('Without --watch, the batch stops watching its folder.');
  const batch = { ...saved, ...(await waitForScan(session, saved)), warnings: [...printed, ...late] };
  failIfRefused(batch, batch.spec);
  const text = [describePass(batch), ...describeSaved(batch)].join('\n');
  if (!options.wait) printResult(batch, () => text);
  else if (!json) printNote(text);
  if (batch.source !== null && saved.changes.length > 0)
    printNote(
      printable(`${batch.source} declares this batch. Applying that file again undoes these changes.`),
    );
  for (const line of listBatchAdvice(batch)) printNote(line);
  if (!options.wait) return noteIfNoEngine(session);

  const ending = await endOfPass(session, batch.name);
  printResult({ ...batch, ...ending.value }, () => ending.text);
  if (!ending.isDone) process.exitCode = 1;
}

export function registerEach(program: LullCommand, argv: string[]): void {
  const each = program
    .command('each')
    .summary('run a command on each file of a folder, or each line of a list')
    .description(
      'Add one job for each file or line. Run again, it takes only new, changed and failed ones.\n{} stands for the path or the line; {dir}, {name}, {stem}, {ext}, {rel} and {reldir} for its parts.',
    )
    .usage('<folder> [options] -- <command...>\n       lull each --from <file> [options] -- <command...>')
    .argument('[folder]')
    .argument('[command...]')
    .option('--redo', 'also take the files or lines that were done with an earlier command')
    .option('--try', 'run just one now, in the default queue')
    .option('--dry-run', 'print the commands, and add nothing')
    .addOption(
      new Option('--wait', 'wait until the pass has ended; exit 1 unless it succeeded').conflicts('dryRun'),
    );
  withRequestOptions(withCommandOptions(withBatchSettings(withUnset(each.limitOptions())))).examples(
    "lull each Photos --glob '*.jpg' --out 'Small/{reldir}/{stem}.jpg' --expect no-output:warning/jpeg.c -- 'convert /dev/fd/0 -resize 50% {out} < {}'",
    "lull each Inbox --glob '*.pdf' --watch --queue idle -- pdftotext {}",
    "find . -name '*.log' -print0 | lull each --from - -0 -- gzip {}",
    "lull each --from urls.txt --http {} --out 'pages/{name}'",
  );

  each.handle<EachFlags>(async (cli) => {
    const { session, args, options } = cli;
    const beforeCommand = args.length - (argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0);
    if (options.from === undefined && args.length === 0)
      each.error("error: missing required argument 'folder', or --from");
    if (options.from !== undefined && beforeCommand === 1 && args.length > 1)
      each.error(`error: "${args[0]}" is not an option. A batch has a folder or --from, not both`);
    const spec = await toBatchSpec(argv, args, options);
    const pipe = openPipe(options);
    // A mistake in the options must not cost the user what is in the pipe.
    if (pipe) {
      const preview = await session.call('batches.preview', { ...spec, lines: { text: '' }, samples: 0 });
      if (!options.try) await refuseLeftOff(session, options, preview);
    }
    const { warnings, ...outcome } = await (pipe
      ? withSentLines(session, pipe, (sent, stop) => submit(cli, spec, { sent }, stop))
      : submit(cli, spec));
    if ('preview' in outcome) reportPreview(cli, spec, { ...outcome.preview, warnings });
    else if ('tried' in outcome) await reportTrial(cli, spec, { ...outcome.tried, warnings });
    else await reportPass(cli, outcome.saved, warnings);
  });
}
