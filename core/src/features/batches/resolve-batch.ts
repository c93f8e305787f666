import { basename, parse } from 'node:path';
import {
  codeOf,
  findFilterClash,
  isList,
  itemNoun,
  LullError,
  methodOf,
  STORED_LINES,
  type BatchSpec,
} from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { checkAccess } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { checkName, requireQueue } from '../../queue/store/queues.ts';
import { resolveFolder } from '../../readers/paths.ts';
import { refuseForeignPlaceholders } from '../../tasks/command/foreign-placeholders.ts';
import { prepareJob } from '../../tasks/prepare-job.ts';
import { sealSpec } from '../../tasks/secret-addresses.ts';
import { commandOf } from './commands.ts';
import { keepEarlierPlaceholders } from './earlier-placeholders.ts';
import { usesFolder } from './file-job-spec.ts';
import { isFolderMissing } from './folder-presence.ts';
import {
  checkListPlaceholders,
  findMisplacedSetting,
  placeList,
  refuseOtherKind,
} from './lists/check-spec.ts';
import { checkOut } from './result-paths.ts';
import { rememberResultsDrive } from './results-drive.ts';
import { findBatch, selectBatches, type BatchRow } from './store.ts';

export interface ResolvedBatch {
  name: string;
  identity: string;
  spec: BatchSpec;
  /** The stored batch or trial that this one continues. */
  existing: BatchRow | undefined;
}

/** Returns the folder's full path. */
export async function requireReadable(given: string): Promise<string> {
  const folder = resolveFolder(given);
  try {
    await checkAccess(folder, 'read');
    await checkAccess(folder, 'execute');
    return folder;
  } catch (error) {
    if (error instanceof HungMountError) throw error;
    const cause = codeOf(error) === 'ENOENT' ? 'does not exist' : 'cannot be read';
    throw new LullError(
      'invalid',
      `The folder ${folder} ${cause}.`,
      'Check its path, and that its drive is connected.',
    );
  }
}

function checkSpec(context: QueueContext, given: BatchSpec): BatchSpec {
  const folder = resolveFolder(given.folder);
  if (given.job.command === undefined && !(isList(given) && given.job.http)) {
    const message = `A batch runs a command on each ${isList(given) ? 'line, or sends a request' : 'file'}.`;
    throw new LullError('invalid', message, 'Give one, such as: sha256sum {}');
  }
  const outside = given.globs?.find((glob) => /^(!|\.\.\/)/.test(glob));
  if (outside)
    throw new LullError(
      'invalid',
      `The pattern "${outside}" cannot match within the folder.`,
      'To leave files out, give it as a pattern to exclude.',
    );
  const clash = findMisplacedSetting(given) ?? findFilterClash(given);
  if (clash) throw clash.error;
  if (isList(given)) checkListPlaceholders(given);
  if (given.name !== undefined) checkName('batch', given.name);
  prepareJob(context, { ...given.job, cwd: given.job.cwd ?? folder });
  checkOut({ ...given, folder });
  rememberResultsDrive(context, { ...given, folder });
  requireQueue(context, given.job.queue ?? DEFAULT_QUEUE);
  return { ...given, folder, job: sealSpec(context, given.job) };
}

function unusedName(context: QueueContext, { folder, from }: BatchSpec): string {
  const base =
    (from === undefined ? basename(folder) : from === STORED_LINES ? 'list' : parse(from).name)
      .replace(/\p{Cc}/gu, ' ')
      .replace(/^[\s-]+/, '')
      .slice(0, 50)
      .toWellFormed()
      .trim() || 'batch';
  let name = base;
  for (let number = 2; findBatch(context, name); number += 1) name = `${base}-${number}`;
  return name;
}

function identityOf({ folder, globs, from, colsep, job: { command, http } }: BatchSpec): string {
  if (from === undefined) return JSON.stringify([folder, [...new Set(globs)].sort(), command]);
  return JSON.stringify([folder, { from, colsep }, http ? [http.url, methodOf(http), http.body] : command]);
}

/** Checks a spec and finds its stored batch: by name, or else by folder, globs or list, and command. */
export function identifyBatch(context: QueueContext, given: BatchSpec): ResolvedBatch {
  const spec = checkSpec(context, placeList(given));
  const identity = identityOf(spec);
  const known =
    spec.name === undefined
      ? selectBatches(context, `identity = ? AND state <> 'trial' ORDER BY id DESC`, identity)[0]
      : findBatch(context, spec.name);
  const existing =
    known ??
    selectBatches(context, `identity = ? AND state = 'trial'`, identity).find(
      (trial) => commandOf(trial.spec) === commandOf(spec),
    );
  if (known) refuseOtherKind(known.name, known.spec, spec);
  refuseForeignPlaceholders(
    spec.job.command ?? spec.job.http?.url ?? '',
    known?.spec.job.command,
    itemNoun(spec),
  );
  const kept = keepEarlierPlaceholders(spec, known?.spec);
  return {
    name: known?.name ?? spec.name ?? unusedName(context, spec),
    identity: identityOf(kept),
    spec: kept,
    existing,
  };
}

/** The same for a folder that must be there. A batch's name with another folder moves it only if its own is gone. */
export async function resolveBatch(context: QueueContext, given: BatchSpec): Promise<ResolvedBatch> {
  if (isList(given)) {
    if (usesFolder(given)) await requireReadable(placeList(given).folder);
    return identifyBatch(context, given);
  }
  const folder = await requireReadable(given.folder);
  const known = given.name === undefined ? undefined : findBatch(context, given.name);
  if (
    known &&
    !isList(known.spec) &&
    known.spec.folder !== folder &&
    !(await isFolderMissing(context, known))
  ) {
    throw new LullError(
      'conflict',
      `Batch "${known.name}" already exists for another folder, ${known.spec.folder}.`,
      'Pick another name, or change the folder of that batch.',
    );
  }
  return identifyBatch(context, given);
}
