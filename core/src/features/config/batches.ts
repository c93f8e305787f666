import { dirname, resolve } from 'node:path';
import {
  BATCH_SETTINGS,
  batchJob,
  describeEarlier,
  describeError,
  isList,
  isRefusal,
  itemNoun,
  JOB_OPTION_LIST,
  LullError,
  plural,
  STORED_LINES,
  type BatchSpec,
} from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { readJobKeys } from '../../readers/job-keys.ts';
import { readListFile } from '../../readers/list-lines.ts';
import type { LocatedYaml, Path } from '../../readers/located-yaml.ts';
import { keysOf, readOptionKeys } from '../../readers/option-keys.ts';
import { expandHome } from '../../readers/paths.ts';
import { commandOf } from '../batches/commands.ts';
import { pauseBatch, resumeBatch } from '../batches/control.ts';
import { declareBatch, prepareDeclaration, resolveDeclaration, takeOutBatch } from '../batches/declared.ts';
import { dropUnmatched } from '../batches/drop-unmatched.ts';
import { jobForNewBatch } from '../batches/earlier-placeholders.ts';
import { passJobSpec, usesFolder } from '../batches/file-job-spec.ts';
import { findMisplacedSetting, placeList } from '../batches/lists/check-spec.ts';
import { createMatcher } from '../batches/matcher.ts';
import { warnAboutCommand } from '../batches/preview.ts';
import { warnAboutResultsDrive } from '../batches/results-drive.ts';
import { dropRefusedUndone } from '../batches/refusals.ts';
import { requireReadable } from '../batches/resolve-batch.ts';
import { findBatch, requireBatch, selectBatches, type BatchRow } from '../batches/store.ts';
import type { OwnerRuntime } from '../feature.ts';
import { selectSchedules } from '../schedules/store.ts';
import { warnAboutJob } from '../warnings/job-warnings.ts';
import type { Applying } from './applying.ts';
import {
  entriesOf,
  readDeclared,
  withoutBlanks,
  withTilde,
  writeJob,
  writeOptions,
  type ConfigLocation,
  type Declared,
  type Entry,
} from './entries.ts';

/** A file's job is named after the file. */
export const BATCH_JOB_OPTIONS = JOB_OPTION_LIST.filter(
  ({ field, actions }) => (actions.command === 'uses' || actions.http === 'uses') && field !== 'name',
);

const BATCH_KEYS = [
  'folder',
  'run',
  'http',
  'headers',
  ...keysOf(BATCH_SETTINGS),
  ...BATCH_JOB_OPTIONS.map(({ key }) => key),
  'paused',
];

export type DeclaredBatch = Declared & { spec: BatchSpec };

/** To YAML, `{}` and `{stem}` are maps. */
function refuseBarePlaceholders(yaml: LocatedYaml, run: unknown, path: Path): void {
  const isMap = (word: unknown): boolean => typeof word === 'object' && word !== null && !Array.isArray(word);
  const isPlaceholder = (word: unknown): boolean =>
    isMap(word) && !Object.values(word as Entry).some(Boolean);
  if ([run].flat().some(isPlaceholder))
    yaml.addProblem(path, `A placeholder that stands alone needs quotes, as in: run: [gzip, '{}']`);
}

export function readBatch(
  yaml: LocatedYaml,
  name: string,
  value: unknown,
  { file, path: searchPath }: ConfigLocation,
): DeclaredBatch[] {
  const path: [string, string] = ['batches', name];
  const problemsBefore = yaml.problems.length;
  const given = entriesOf(yaml, value, path, BATCH_KEYS);
  if (yaml.problems.length === problemsBefore) {
    if (!given.folder && !given.from)
      yaml.addProblem(
        path,
        `Batch "${name}" needs a folder, as in: folder: ~/Photos, or a list, as in: from: urls.txt`,
      );
    if (given.folder && given.from)
      yaml.addProblem(
        [...path, 'folder'],
        'A batch has a folder or a list, not both. "cwd" says where the jobs of a list run.',
      );
    if (given.http && (given.run || !given.from))
      yaml.addProblem([...path, 'http'], 'Only a list can send requests, with "http" in place of "run".');
    if (!given.run && !given.http)
      yaml.addProblem(path, `Batch "${name}" needs a command, as in: run: sha256sum {}`);
  }
  refuseBarePlaceholders(yaml, given.run, [...path, 'run']);
  if (JSON.stringify(given.http) === '{}')
    yaml.addProblem([...path, 'http'], `A placeholder that stands alone needs quotes, as in: http: '{}'`);
  if (yaml.problems.length > problemsBefore) return [];

  const declared = readDeclared(yaml, 'batch', path, given);
  const beside = (text: string): string => resolve(dirname(file), expandHome(text));
  const folder = given.from ? dirname(file) : yaml.text(given.folder, [...path, 'folder'], beside);
  const settings = readOptionKeys(yaml, BATCH_SETTINGS, given, path) as Partial<BatchSpec>;
  const job = readJobKeys(yaml, given, path, { cwd: dirname(file), path: searchPath }, batchJob);
  if (settings.from !== undefined && settings.from !== STORED_LINES) settings.from = beside(settings.from);
  const misplaced = findMisplacedSetting({ folder: '', ...settings, job: {} });
  if (misplaced) yaml.addProblem([...path, misplaced.key], describeError(misplaced.error));
  return folder && job && yaml.problems.length === problemsBefore
    ? [{ ...declared, spec: placeList({ folder, ...settings, job }) }]
    : [];
}

const SWITCHED_OFF = {
  hidden: false,
  watch: false,
  again: false,
  redoMoved: false,
  zero: false,
  overwrite: false,
};

export function writeBatch({ spec, state }: Pick<BatchRow, 'spec' | 'state'>): Entry {
  return withoutBlanks({
    folder: isList(spec) ? undefined : withTilde(spec.folder),
    ...writeOptions(BATCH_SETTINGS, spec, SWITCHED_OFF),
    ...writeJob({ ...passJobSpec({ ...spec, job: jobForNewBatch(spec) }), name: undefined }),
    paused: state === 'paused' || undefined,
  });
}

/** An SQL condition: the batches that a difference and an export know of. */
export const IS_IN_CONFIG = `state <> 'trial' AND NOT taken_out`;

/** For each batch whose patterns change, the undone files that they now exclude. */
export type Unmatched = Map<string, string[]>;

/** The part that reads the disk or takes long, and so comes before the transaction. */
export async function prepareBatches(
  { context, yaml, source, adopt, edit }: Applying,
  batches: DeclaredBatch[],
  dataFolder: string,
): Promise<Unmatched> {
  const unmatched: Unmatched = new Map();
  for (const { name, spec } of batches) {
    const stored = findBatch(context, name);
    if (!stored || !(adopt || edit || stored.takenOut || stored.source === source)) continue;
    try {
      const files = await prepareDeclaration(context, name, spec, dataFolder);
      if (files) unmatched.set(name, files);
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof HungMountError)) throw error;
      yaml.addProblem(['batches', name, 'folder'], describeError(error));
    }
  }
  return unmatched;
}

function describeEffects(before: BatchRow, after: BatchRow, dropped: number): string[] {
  const hasNewCommand = commandOf(before.spec) !== commandOf(after.spec);
  return [
    dropped > 0 && `The new patterns leave out ${plural(dropped, 'file')} that had not been done.`,
    hasNewCommand &&
      after.earlier > 0 &&
      `${describeEarlier(after.earlier, itemNoun(after.spec))}. Only a redo runs those again.`,
    after.state === 'cancelled' &&
      after.spec.watch &&
      'It was cancelled, and watches only once it is resumed.',
  ].filter((each) => typeof each === 'string');
}

function declare(applying: Applying, { name, spec, paused }: DeclaredBatch, unmatched: string[]): void {
  const { context } = applying;
  const resolved = resolveDeclaration(context, name, spec);
  const before = findBatch(context, name);
  const source = applying.ownerFor({ type: 'batch', name }, before?.source);
  if (before && !before.takenOut && before.source !== source) {
    const state = paused === undefined ? before.state : paused ? 'paused' : 'active';
    const wanted = writeBatch({ spec: resolved.spec, state });
    if (!applying.takeOver({ type: 'batch', name }, before.source, writeBatch(before), wanted)) return;
  }
  applying.setWaitingJobs('batch', name, declareBatch(context, source, resolved, unmatched));
  const after = requireBatch(context, name);
  if (before) applying.warn('batch', name, describeEffects(before, after, unmatched.length));

  if (paused) pauseBatch(context, name);
  if (paused !== false || after.state !== 'paused') return;
  // Resuming would tell the batch to go on processing its own output.
  if (after.warning?.code === 'own-output')
    applying.warn('batch', name, [
      'It seems to process its own output, and stays paused until it is resumed by hand.',
    ]);
  else if (after.warning?.code === 'halted')
    applying.warn('batch', name, [
      'It has halted after its failures, and stays paused until it is resumed by hand.',
    ]);
  else resumeBatch(context, name);
}

export function declareBatches(applying: Applying, batches: DeclaredBatch[], unmatched: Unmatched): void {
  for (const batch of batches)
    applying.yaml.at(['batches', batch.name], () =>
      declare(applying, batch, unmatched.get(batch.name) ?? []),
    );
}

export function takeOutUndeclaredBatches(applying: Applying, batches: DeclaredBatch[]): void {
  const { context } = applying;
  const declared = new Set(batches.map(({ name }) => name));
  for (const batch of selectBatches(context, IS_IN_CONFIG)) {
    if (declared.has(batch.name) || !applying.removes({ type: 'batch', name: batch.name }, batch.source))
      continue;
    applying.setWaitingJobs('batch', batch.name, takeOutBatch(context, batch));
    const users = selectSchedules(context, `spec ->> 'batch' = ?`, batch.name);
    applying.warn(
      'batch',
      batch.name,
      users.map(({ name }) => `It is no longer in the file, but schedule "${name}" still repeats it.`),
    );
  }
}

/** After the commit. A scan may have added files under the old patterns since `prepareBatches`. */
export async function dropLateUnmatched(
  { context, owner }: OwnerRuntime,
  unmatched: Unmatched,
): Promise<void> {
  for (const name of unmatched.keys()) {
    const batch = findBatch(context, name);
    if (batch) await dropUnmatched(context, batch.id, createMatcher(batch.spec, owner.home));
    if (batch) await dropRefusedUndone(context, batch, owner.home);
  }
}

async function checkInput({ folder, from, zero }: BatchSpec): Promise<unknown> {
  if (from === undefined) return requireReadable(folder);
  if (from !== STORED_LINES) return readListFile(from, zero).next();
  const message =
    'The file does not hold its lines, so it has only those that were piped or pasted into it here.';
  throw new LullError('invalid', message, 'To declare them too, keep them in a file of their own.');
}

/** A folder or a list that is missing is no mistake, since its drive may be away. */
export async function warnAboutBatch(runtime: OwnerRuntime, spec: BatchSpec): Promise<string[]> {
  const unreadable = await checkInput(spec).then(
    () => [],
    (error: unknown) => [describeError(error)],
  );
  return [
    ...unreadable,
    ...warnAboutCommand(spec),
    ...warnAboutResultsDrive(runtime.context, spec),
    ...(await warnAboutJob(runtime, isList(spec) && usesFolder(spec) ? passJobSpec(spec) : spec.job, 'key')),
  ];
}
