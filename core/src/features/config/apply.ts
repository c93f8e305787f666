import { basename, dirname, join } from 'node:path';
import {
  LullError,
  type ConfigItem,
  type ConfigResult,
  type Input,
  type JobSpec,
} from '../../contract/index.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { realPath } from '../../platform/user-files/user-files.ts';
import { LocatedYaml } from '../../readers/located-yaml.ts';
import { readTextFile } from '../../readers/text-file.ts';
import { revealAddress } from '../../tasks/secret-addresses.ts';
import { findBatch } from '../batches/store.ts';
import type { OwnerRuntime } from '../feature.ts';
import { scheduleContext } from '../schedules/context.ts';
import { undoUndeclaredRenames } from '../schedules/rename.ts';
import { findSchedule } from '../schedules/store.ts';
import { Applying } from './applying.ts';
import {
  declareBatches,
  dropLateUnmatched,
  prepareBatches,
  takeOutUndeclaredBatches,
  warnAboutBatch,
  type Unmatched,
} from './batches.ts';
import { declareChannels, removeUndeclaredChannels, warnAboutChannel } from './channels.ts';
import { readConfig, type Config } from './config-file.ts';
import { compare, takeSnapshot, type Snapshot } from './difference.ts';
import { SECTIONS } from './entries.ts';
import { hideQuotedAddresses } from './hide-addresses.ts';
import { LiveEdit } from './live-edit.ts';
import { declareQueues, removeUndeclaredQueues } from './queues.ts';
import { declareSchedules, removeUndeclaredSchedules, warnAboutSchedule } from './schedules.ts';

/** Each kind is declared after those that it can name, and removed before them. */
function makeChanges(applying: Applying, config: Config, unmatched: Unmatched): void {
  const { queues, channels, batches, schedules } = config;
  declareQueues(applying, queues);
  declareChannels(applying, channels);
  declareBatches(applying, batches, unmatched);
  // A batch with a mistake has its problem already, and would get another from each schedule that repeats it.
  const isBroken = (batch?: string): boolean =>
    batch !== undefined && config.batchNames.includes(batch) && !findBatch(applying.context, batch);
  declareSchedules(
    applying,
    schedules.filter(({ spec }) => !isBroken(spec.batch)),
  );
  if (applying.yaml.problems.length > 0) return;

  removeUndeclaredSchedules(applying, schedules);
  takeOutUndeclaredBatches(applying, batches);
  removeUndeclaredChannels(applying, channels);
  removeUndeclaredQueues(applying, queues);
}

function listLeftAlone(after: Snapshot, { channels, batches, schedules }: Config): ConfigItem[] {
  const kinds = [
    ['schedule', schedules],
    ['batch', batches],
    ['channel', channels],
  ] as const;
  return kinds.flatMap(([type, declared]) => {
    const names = new Set(declared.map(({ name }) => name));
    return [...after[type].keys()].filter((name) => !names.has(name)).map((name) => ({ type, name }));
  });
}

async function addWarnings(runtime: OwnerRuntime, applying: Applying, config: Config): Promise<void> {
  for (const channel of config.channels)
    applying.warn('channel', channel.name, await warnAboutChannel(runtime, channel));
  for (const { name, spec } of config.batches)
    applying.warn('batch', name, await warnAboutBatch(runtime, spec));
  for (const schedule of config.schedules)
    applying.warn('schedule', schedule.name, await warnAboutSchedule(runtime, schedule));
}

/** Leaves out what pings a hidden address that this data folder lacks. Planning would refuse it at its first line. */
function withKnownPings({ catalog }: OwnerRuntime, yaml: LocatedYaml, config: Config): Config {
  const isKnown = (section: string, name: string, ping: string | undefined): boolean =>
    ping === undefined || yaml.at([section, name, 'ping'], () => revealAddress(catalog, ping)) !== undefined;
  return {
    ...config,
    batches: config.batches.filter(({ name, spec }) => isKnown('batches', name, spec.job.ping)),
    schedules: config.schedules.filter(({ name, spec }) => isKnown('schedules', name, spec.ping)),
  };
}

/** Resolves links in the folder's path, so that one file is one source however it is reached. */
async function canonicalPath(file: string): Promise<string> {
  const folder = await unlessUnreadable(realPath(dirname(file)));
  return folder === null ? file : join(folder, basename(file));
}

/** The console has no PATH of its own to give, so each job keeps the one that it was last applied with. */
function withStoredPaths({ context }: OwnerRuntime, config: Config): Config {
  const withPath = <Spec extends JobSpec>(spec: Spec, stored: JobSpec | null | undefined): Spec => ({
    ...spec,
    path: stored?.path,
  });
  return {
    ...config,
    batches: config.batches.map(({ spec, ...batch }) => ({
      ...batch,
      spec: { ...spec, job: withPath(spec.job, findBatch(context, batch.name)?.spec.job) },
    })),
    schedules: config.schedules.map(({ spec, ...schedule }) => ({
      ...schedule,
      spec: withPath(
        spec,
        JSON.parse(findSchedule(context, schedule.name)?.spec ?? 'null') as JobSpec | null,
      ),
    })),
  };
}

/** Resumes each entry whose `paused` was deleted, and warns of those that were changed elsewhere meanwhile. */
function reviewEdit(applying: Applying, edit: LiveEdit, config: Config, now: Snapshot): void {
  for (const type of Object.keys(SECTIONS) as ConfigItem['type'][])
    for (const entry of config[SECTIONS[type]]) {
      const item = { type, name: entry.name };
      if ('paused' in entry && edit.wasPaused(item)) entry.paused ??= false;
      applying.warn(type, entry.name, edit.warnOfChangeElsewhere(item, now));
    }
}

/** A dry run makes the same changes, and then rolls them back. With `opened`, the text is a `LiveEdit` of that export. */
export async function applyConfig(
  runtime: OwnerRuntime,
  input: Input<'config.apply'>,
  opened?: string,
): Promise<ConfigResult> {
  const context = scheduleContext(runtime);
  const file = await canonicalPath(input.file);
  const text = input.text ?? (await readTextFile('The config', file));
  const yaml = new LocatedYaml(text);
  const edit = opened === undefined ? undefined : new LiveEdit(opened, yaml);
  const read = withKnownPings(runtime, yaml, await readConfig(yaml, { file, path: input.path }, edit));
  const config = input.path === undefined ? withStoredPaths(runtime, read) : read;
  const applying = new Applying(context, yaml, file, input.adopt === true, edit);
  const unmatched = await prepareBatches(applying, config.batches, runtime.owner.home);

  const result: Pick<ConfigResult, 'applied' | 'changes' | 'leftAlone'> = {
    applied: false,
    changes: [],
    leftAlone: [],
  };
  // A refusal, because any other error that ends a transaction is logged as a failed commit.
  const undo = new LullError('conflict', 'The file was not applied.');
  try {
    context.catalog.transact(() => {
      const declared = config.schedules.map(({ name }) => name);
      for (const message of edit ? [] : undoUndeclaredRenames(context, file, declared))
        applying.warnings.push({ line: yaml.lineOf(['schedules']), message });
      const before = takeSnapshot(context);
      if (edit) reviewEdit(applying, edit, config, before);
      makeChanges(applying, config, unmatched);
      if (yaml.problems.length > 0) throw undo;
      const after = takeSnapshot(context);
      result.changes = compare(before, after, applying);
      if (!edit) result.leftAlone = listLeftAlone(after, config);
      if (input.dryRun) throw undo;
    });
    result.applied = true;
  } catch (error) {
    if (error !== undo) throw error;
  }
  if (result.applied) await dropLateUnmatched(runtime, unmatched);
  if (yaml.problems.length === 0) await addWarnings(runtime, applying, config);
  const problems = yaml
    .listProblems()
    .map(({ line, message }) => ({ line, message: hideQuotedAddresses(message, text) }));
  const { warnings, conflicts } = applying;
  return {
    ...result,
    problems,
    warnings: warnings.map(({ message }) => message),
    warningLines: warnings.map(({ line }) => line),
    conflicts,
  };
}
