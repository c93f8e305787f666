import { formatCommand, LullError, type BatchPreview, type BatchSpec } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import type { QueueContext } from '../../queue/context.ts';
import { namesTheFile, previewCommand } from '../../tasks/command/placeholders.ts';
import { define, storeDefinition, type Definition } from './defining.ts';
import { findFile, isDue, jobMaker } from './intake.ts';
import { listFolder, type FoundFile, type Slice } from './listing.ts';
import { createMatcher, pathOf } from './matcher.ts';
import { describeProblem } from './problems.ts';

/** Walks the folder as a pass would, and stores nothing. `due` holds the files that the pass would take. */
async function* survey(
  context: QueueContext,
  { spec, earlier }: Definition,
  dataFolder: string,
): AsyncGenerator<Slice & { due: FoundFile[] }> {
  const matcher = createMatcher(spec, dataFolder);
  const waiting = [''];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    for await (const slice of listFolder(matcher, folder)) {
      waiting.push(...slice.folders.toReversed());
      const due = slice.files.filter((file) =>
        isDue(earlier && findFile(context, earlier.id, file.rel), file, Infinity, spec.again),
      );
      yield { ...slice, due };
    }
  }
}

export async function previewBatch(
  context: QueueContext,
  given: BatchSpec,
  {
    samples,
    withinMs = Infinity,
    dataFolder,
  }: { samples: number; withinMs?: number | undefined; dataFolder: string },
): Promise<BatchPreview> {
  const definition = define(context, given);
  const { name, spec, earlier } = definition;
  const command = spec.job.command ?? '';
  const preview: BatchPreview = {
    name,
    exists: earlier !== undefined && earlier.state !== 'trial',
    matched: 0,
    toRun: 0,
    complete: true,
    samples: [],
    problems: [],
    problemCount: 0,
    warnings: warnAbout(spec),
  };
  const deadline = context.now() + withinMs;
  for await (const { files, due, problems } of survey(context, definition, dataFolder)) {
    preview.matched += files.length;
    preview.toRun += due.length;
    preview.problemCount += problems.length;
    preview.problems = [...preview.problems, ...problems.map(describeProblem)].slice(0, 20);
    for (const { rel } of due.slice(0, samples - preview.samples.length)) {
      const file = { path: pathOf(spec, rel), rel };
      preview.samples.push({ file: file.path, command: formatCommand(previewCommand(command, file)) });
    }
    if (context.now() > deadline) return { ...preview, complete: false };
  }
  return preview;
}

export function warnAbout({ job: { command = '' } }: BatchSpec): string[] {
  return namesTheFile(command)
    ? []
    : ['The command does not name the file. Put {} where its path belongs, or read LULL_FILE.'];
}

/** Gives the first file that is due a job at once, and answers with the job's id. */
export async function tryOneFile(
  context: QueueContext,
  given: BatchSpec,
  dataFolder: string,
): Promise<number> {
  for await (const {
    due: [file],
  } of survey(context, define(context, given), dataFolder)) {
    if (!file) continue;
    return context.catalog.transact(() => {
      const definition = define(context, given);
      // Trying a change must not yet change a batch that exists.
      const batch =
        definition.earlier && definition.earlier.state !== 'trial'
          ? definition.earlier
          : storeDefinition(context, definition);
      return jobMaker(context, { ...batch, spec: definition.spec }, true)(file.rel, stampOf(file.stats));
    });
  }
  throw new LullError(
    'not-found',
    'There is no file to try: none matches, or all that do are done.',
    'Check the patterns.',
  );
}
