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
import { openListReading, type ListReading } from './list-reading.ts';
import { type ListInput } from './lists/receive.ts';
import { summariseList, warnAboutListJob } from './lists/warnings.ts';
import { IN_THE_WAY, problemOfRefusal } from './refusal-words.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import type { Effects } from './edit-preview.ts';
import { countMoved, Intake, type SortedChunk } from './intake.ts';
import { walkFolder } from './listing.ts';
import { hasMade, listMakersIn } from './made-results.ts';
import { createMatcher, pathOf } from './matcher.ts';
import { describeProblem, PROBLEMS_LISTED } from './problems.ts';
import { unsavedInputsOf } from './result-inputs.ts';
import { findResultOf, resultsFolderOf } from './result-paths.ts';
import { surveyAside, type Surveyed } from './result-survey.ts';
import { warnAboutResultsDrive } from './results-drive.ts';

type FilesPreview = Omit<BatchPreview, keyof Effects>;

/** The rules for the results of settings that are not saved. The caller must close them. */
export function surveyUnsaved(
  context: QueueContext,
  resolved: ResolvedBatch,
  { dataFolder, withinMs, ...input }: ListInput & { dataFolder: string; withinMs: number },
): Promise<Surveyed | undefined> {
  const maker = { id: resolved.existing?.id, spec: resolved.spec };
  return surveyAside(context, maker, unsavedInputsOf(context, resolved, input, dataFolder), withinMs);
}

/**
 * Scans the folder or the list as a pass would, but stores nothing. `due` lists the files that would get a job. It
 * closes `results` when it ends.
 */
export async function* scanWithoutStoring(
  context: QueueContext,
  { spec, existing }: ResolvedBatch,
  dataFolder: string,
  list: ListReading | undefined,
  results: Surveyed | undefined,
): AsyncGenerator<SortedChunk> {
  try {
    const matcher = createMatcher(spec, dataFolder);
    const pass = { id: existing?.id, spec, pass: Infinity, again: spec.again === true };
    const intake = new Intake(context, matcher, pass, results?.rules);
    for await (const chunk of list?.chunks() ?? walkFolder(matcher)) {
      const sorted = await intake.sort(chunk);
      // The walk goes on into the subfolders that the chunk has by then.
      chunk.folders = sorted.folders;
      yield sorted;
    }
  } finally {
    results?.close();
  }
}

function describeSample(spec: BatchSpec, rel: string): BatchPreview['samples'][number] {
  const { command = '', http } = spec.job;
  const fields = itemOf(spec, rel);
  const result = findResultOf(spec, rel);
  return {
    file: fields.file?.path ?? rel,
    command: http
      ? describeRequest({ ...http, ...fields })
      : formatCommand(previewCommand(command, itemIn(fields, result))),
    ...(result !== undefined && { result }),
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
  const exists = existing !== undefined && existing.state !== 'trial';
  const resultsFolder = resultsFolderOf(spec);
  const makers = exists || resultsFolder === null ? [] : listMakersIn(context, resultsFolder);
  const preview: FilesPreview = {
    name,
    exists,
    folder: spec.folder,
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
    resultsFolder,
    skipsResultsFolder: false,
    sameResultsFolder: makers.map((maker) => maker.name),
    madeBy: null,
    refused: 0,
    inTheWay: 0,
    warnings: [...warnAboutCommand(spec), ...warnAboutResultsDrive(context, spec)],
    sharing: 0,
  };
  const deadline = context.now() + withinMs;
  const results = await surveyUnsaved(context, resolved, { ...input, dataFolder, withinMs: withinMs / 2 });
  preview.complete = results?.isWhole ?? true;
  preview.skipsResultsFolder = (await results?.rules.skipsFolder().catch(() => false)) ?? false;
  let isLate = false;
  for await (const chunk of scanWithoutStoring(context, resolved, dataFolder, list, results)) {
    // Only a further chunk shows that something was left uncounted.
    if (isLate) {
      preview.complete = false;
      break;
    }
    const { files, due, held, hungMount, problems } = chunk;
    for (const { file, code } of held)
      if (code !== 'running') problems.push({ path: pathOf(spec, file.rel), code });
    for (const { rel, refusal } of chunk.refused) {
      if (!refusal) continue;
      problems.push(problemOfRefusal(spec, rel, refusal));
      preview.matched += 1;
      preview.refused += 1;
      if (IN_THE_WAY.includes(refusal.code)) preview.inTheWay += 1;
      if (refusal.code === 'result-exists')
        preview.madeBy ??= makers.find(({ id }) => hasMade(context, id, refusal.result))?.name ?? null;
      if (refusal.code === 'result-shared') preview.sharing += 1;
    }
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
  if (spec.earlierPlaceholders)
    foreign.push(
      '{ext} and {reldir} stay text in this batch, which is older than they are, until its command changes.',
    );
  if (isList(spec)) return [...foreign, ...warnAboutListJob(spec)];
  return namesTheFile(command)
    ? foreign
    : [...foreign, 'The command does not name the file. Put {} where its path belongs, or read LULL_FILE.'];
}
