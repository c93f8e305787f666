import { batchJob, HALT_AFTER } from '@lull/core/internal/contract';
import type { Batch, BatchSpec, JobSpec, Starter } from '@lull/core/internal/contract';
import { FieldReader, trimmed } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';
import { BLANK_SPEC, draftOf, readSpec } from '../../job-form/spec-draft.ts';
import type { SpecDraft } from '../../job-form/spec-draft.ts';
import { editSpec } from '../../job-form/spec-edit.ts';
import { filterDraftOf, readFilters } from './filter-draft.ts';
import type { FilterDraft } from './filter-draft.ts';
import { BLANK_LIST, listDraftOf, readListSettings } from './list-draft.ts';
import type { ListDraft } from './list-draft.ts';
import { lacksLongestSide, longestSideOf } from './longest-side.ts';
import { joinPatterns, splitPatterns } from './patterns.ts';
import { splitOut, withOut, WRITES_OUT } from './result-draft.ts';
import type { ResultDraft } from './result-draft.ts';

export interface BatchDraft extends SpecDraft, ListDraft, FilterDraft, ResultDraft {
  /** The batch's name. `name` is the name of its jobs. */
  title: string;
  folder: string;
  globs: string;
  excludes: string;
  hidden: boolean;
  watch: boolean;
  again: boolean;
  redoMoved: boolean;
  overwrite: boolean;
  haltAfter: string;
  /** The id of the starting point that it was filled from. */
  starter: string;
  /** It opened with a command that its user need not read. */
  isReadyMade: boolean;
  /** The job that it was filled from, which may hold more than the form shows. */
  base: JobSpec | null;
}

export const BLANK_BATCH: BatchDraft = {
  ...BLANK_SPEC,
  ...BLANK_LIST,
  ...filterDraftOf({}),
  ...splitOut(''),
  queue: 'idle',
  title: '',
  folder: '',
  globs: '',
  excludes: '',
  hidden: false,
  watch: false,
  again: false,
  redoMoved: false,
  overwrite: false,
  haltAfter: '',
  starter: '',
  isReadyMade: false,
  base: null,
};

function filledFrom(spec: Starter['spec']): BatchDraft {
  const { job, globs, excludes, hidden, watch, again, redoMoved, overwrite } = spec;
  return {
    ...BLANK_BATCH,
    ...draftOf(job),
    ...filterDraftOf(spec),
    ...splitOut(job.out ?? ''),
    globs: joinPatterns(globs),
    excludes: joinPatterns(excludes),
    hidden: hidden ?? false,
    watch: watch ?? false,
    again: again ?? false,
    redoMoved: redoMoved ?? false,
    overwrite: overwrite ?? false,
    haltAfter: String(spec.haltAfter ?? ''),
    base: job,
  };
}

export function batchDraftOf({
  name,
  folder,
  queue,
  spec,
}: Pick<Batch, 'name' | 'folder' | 'queue' | 'spec'>): BatchDraft {
  return {
    ...filledFrom({ ...spec, job: { ...spec.job, queue } }),
    ...listDraftOf(spec),
    isReadyMade: typeof spec.job.command === 'string' && longestSideOf(spec.job.command) !== null,
    title: name,
    folder,
  };
}

/**
 * Applies a starting point, keeping the name, folder, queue, watching and halting. With none, the command is
 * blank.
 */
export function startFrom(
  { title, folder, queue, watch, haltAfter }: BatchDraft,
  starter?: Starter,
): BatchDraft {
  const filled = starter
    ? { ...filledFrom(starter.spec), starter: starter.id, isReadyMade: true }
    : BLANK_BATCH;
  return { ...filled, title, folder, queue, watch, haltAfter };
}

/** A starting point is for a folder, so a list gets nothing of it, whether in sight or not. */
export function withSource(draft: BatchDraft, source: BatchDraft['source']): BatchDraft {
  const leavesStarter = source !== 'folder' && draft.starter !== '';
  return { ...(leavesStarter ? startFrom(draft) : draft), source };
}

function patterns(text: string): string[] | undefined {
  const list = splitPatterns(text);
  return list.length > 0 ? list : undefined;
}

/** The settings that only a folder has. */
function readFolderSettings(draft: BatchDraft, fields: FieldReader<BatchDraft>): Omit<BatchSpec, 'job'> {
  return {
    folder: fields.required('folder', 'Choose a folder, or drop one on this window.'),
    globs: patterns(draft.globs),
    excludes: patterns(draft.excludes),
    hidden: draft.hidden,
    watch: draft.watch,
    redoMoved: draft.redoMoved,
    ...readFilters(draft, fields),
  };
}

/** The form's job. It keeps what was typed for another source, of which a folder cannot send requests. */
export function jobDraftOf(draft: BatchDraft): BatchDraft {
  if (draft.source === 'folder') return withOut({ ...draft, kind: 'command' });
  return withOut({ ...draft, cwd: '', url: draft.url.trim() === '' ? '{}' : draft.url });
}

/** The spec is only to be used when there are no errors. */
export function readBatch(form: BatchDraft): { spec: BatchSpec; errors: FieldErrors<BatchDraft> } {
  const draft = jobDraftOf(form);
  const fields = new FieldReader(draft);
  const typed = readSpec(draft, batchJob);
  const job = draft.base ? (editSpec(draft.base, typed.spec) ?? draft.base) : typed.spec;
  const isOfFolder = draft.source === 'folder';
  if (draft.kind === 'command')
    fields.required(
      'command',
      isOfFolder
        ? 'Choose a starting point, or give the command to run for each file.'
        : 'Give the command to run for each line, with {} for the line.',
    );
  if (draft.kind === 'command' && draft.isReadyMade && lacksLongestSide(draft.command))
    fields.refuse('command', 'Give a number, such as 2048.');
  const { out: ofResult, ...ofJob } = typed.errors;
  if (ofResult) fields.refuse('resultName', ofResult);
  // A stored command with no result has {out} as text, and its other settings must stay open to change.
  const hasOutAsText = draft.base?.out === undefined && draft.base?.command === job.command;
  if (draft.kind === 'command' && draft.out === '' && !hasOutAsText && WRITES_OUT.test(draft.command))
    fields.refuse('resultsFolder', 'The command writes to {out}, so choose a folder for its results.');
  const spec: BatchSpec = {
    name: fields.optional('title', trimmed),
    ...(isOfFolder ? readFolderSettings(draft, fields) : readListSettings(draft, fields)),
    again: draft.again,
    haltAfter: fields.optional('haltAfter', (text) => HALT_AFTER.parse(text) ?? undefined),
    overwrite: draft.overwrite && draft.out !== '',
    job: { ...job, queue: draft.queue },
  };
  return { spec, errors: { ...ofJob, ...fields.errors } };
}
