import {
  describeRequest,
  formatCommand,
  isList,
  itemNoun,
  type BatchPreview,
  type BatchSpec,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { warnOfForeignPlaceholders } from '../../tasks/command/foreign-placeholders.ts';
import { itemIn, namesTheFile, previewCommand } from '../../tasks/command/placeholders.ts';
import { itemOf } from './batch-item.ts';
import { openListReading, type ListReading } from './lists/preview.ts';
import { type ListInput } from './lists/receive.ts';
import { summariseList, warnAboutListJob } from './lists/warnings.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import type { Effects } from './edit-preview.ts';
import { countMoved, Intake, type SortedChunk } from './intake.ts';
import { listFolder, type FolderChunk } from './listing.ts';
import { createMatcher, pathOf, type Matcher } from './matcher.ts';
import { describeProblem, PROBLEMS_LISTED } from './problems.ts';

type FilesPreview = Omit<BatchPreview, keyof Effects>;

async function* walkFolder(matcher: Matcher): AsyncGenerator<FolderChunk> {
  const waiting = [''];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    for await (const chunk of listFolder(matcher, folder)) {
      waiting.push(...chunk.folders.toReversed());
      yield chunk;
    }
  }
}

/** Scans the folder or the list as a pass would, but stores nothing. `due` lists the files that would get a job. */
export async function* scanWithoutStoring(
  context: QueueContext,
  { spec, existing }: ResolvedBatch,
  dataFolder: string,
  list: ListReading | undefined,
): AsyncGenerator<SortedChunk> {
  const matcher = createMatcher(spec, dataFolder);
  const pass = { id: existing?.id, spec, pass: Infinity, again: spec.again === true };
  const intake = new Intake(context, matcher, pass);
  for await (const chunk of list?.chunks() ?? walkFolder(matcher)) yield await intake.sort(chunk);
}

function describeSample(spec: BatchSpec, rel: string): BatchPreview['samples'][number] {
  const { command = '', http } = spec.job;
  const fields = itemOf(spec, rel);
  return {
    file: fields.file?.path ?? rel,
    command: http
      ? describeRequest({ ...http, ...fields })
      : formatCommand(previewCommand(command, itemIn(fields))),
  };
}

export async function previewBatch(
  context: QueueContext,
  resolved: ResolvedBatch,
  {
    samples,
    withinMs = Infinity,
    dataFolder,
    ...input
  }: ListInput & { samples: number; withinMs?: number | undefined; dataFolder: string },
): Promise<FilesPreview> {
  const { name, spec, existing } = resolved;
  const list = openListReading(context, resolved, input);
  const preview: FilesPreview = {
    name,
    exists: existing !== undefined && existing.state !== 'trial',
    matched: 0,
    filtered: 0,
    repeats: 0,
    toDrop: 0,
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
  for await (const chunk of scanWithoutStoring(context, resolved, dataFolder, list)) {
    // Only a further chunk shows that something was left uncounted.
    if (isLate) {
      preview.complete = false;
      break;
    }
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
    for (const { rel } of due.slice(0, samples - preview.samples.length))
      preview.samples.push(describeSample(spec, rel));
    isLate = context.now() > deadline;
  }
  if (!list) return preview;
  const { repeats, warnings } = summariseList(spec, list.facts);
  const toDrop = preview.complete ? list.countToDrop() : 0;
  return { ...preview, repeats, toDrop, warnings: [...preview.warnings, ...warnings] };
}

export function warnAboutCommand(spec: BatchSpec): string[] {
  const { command = '' } = spec.job;
  const foreign = warnOfForeignPlaceholders(command, itemNoun(spec));
  if (isList(spec)) return [...foreign, ...warnAboutListJob(spec)];
  return namesTheFile(command)
    ? foreign
    : [...foreign, 'The command does not name the file. Put {} where its path belongs, or read LULL_FILE.'];
}
