import { formatCommand, type BatchPreview, type BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { warnOfForeignPlaceholders } from '../../tasks/command/foreign-placeholders.ts';
import { namesTheFile, previewCommand } from '../../tasks/command/placeholders.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import type { Effects } from './edit-preview.ts';
import { countMoved, Intake, type SortedChunk } from './intake.ts';
import { listFolder } from './listing.ts';
import { createMatcher, pathOf } from './matcher.ts';
import { describeProblem, PROBLEMS_LISTED } from './problems.ts';

type FilesPreview = Omit<BatchPreview, keyof Effects>;

/** Scans the folder as a pass would, but stores nothing. `due` lists the files that would get a job. */
export async function* scanWithoutStoring(
  context: QueueContext,
  { spec, existing }: ResolvedBatch,
  dataFolder: string,
): AsyncGenerator<SortedChunk> {
  const matcher = createMatcher(spec, dataFolder);
  const pass = { id: existing?.id, spec, pass: Infinity, again: spec.again === true };
  const intake = new Intake(context, matcher, pass);
  const waiting = [''];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    for await (const chunk of listFolder(matcher, folder)) {
      waiting.push(...chunk.folders.toReversed());
      yield await intake.sort(chunk);
    }
  }
}

export async function previewBatch(
  context: QueueContext,
  resolved: ResolvedBatch,
  {
    samples,
    withinMs = Infinity,
    dataFolder,
  }: { samples: number; withinMs?: number | undefined; dataFolder: string },
): Promise<FilesPreview> {
  const { name, spec, existing } = resolved;
  const command = spec.job.command ?? '';
  const preview: FilesPreview = {
    name,
    exists: existing !== undefined && existing.state !== 'trial',
    matched: 0,
    filtered: 0,
    toRun: 0,
    moved: 0,
    complete: true,
    hungMount: null,
    samples: [],
    problems: [],
    problemCount: 0,
    warnings: warnAboutCommand(spec),
  };
  const deadline = context.now() + withinMs;
  let isLate = false;
  for await (const chunk of scanWithoutStoring(context, resolved, dataFolder)) {
    // Only a further chunk shows that something was left uncounted.
    if (isLate) return { ...preview, complete: false };
    const { files, due, held, hungMount, problems } = chunk;
    for (const { file, code } of held)
      if (code !== 'running') problems.push({ path: pathOf(spec, file.rel), code });
    preview.hungMount ??= hungMount;
    preview.complete &&= hungMount === null;
    preview.moved += countMoved(chunk);
    preview.matched += files.length - held.filter(({ code }) => code !== 'running').length;
    preview.filtered += chunk.filtered.length;
    preview.toRun += due.length;
    preview.problemCount += problems.length;
    preview.problems = [...preview.problems, ...problems.map(describeProblem)].slice(0, PROBLEMS_LISTED);
    for (const { rel } of due.slice(0, samples - preview.samples.length)) {
      const file = { path: pathOf(spec, rel), rel };
      preview.samples.push({ file: file.path, command: formatCommand(previewCommand(command, file)) });
    }
    isLate = context.now() > deadline;
  }
  return preview;
}

export function warnAboutCommand({ job: { command = '' } }: BatchSpec): string[] {
  const foreign = warnOfForeignPlaceholders(command);
  return namesTheFile(command)
    ? foreign
    : [...foreign, 'The command does not name the file. Put {} where its path belongs, or read LULL_FILE.'];
}
