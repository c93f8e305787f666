// Each `lull each` gives all of a batch's settings. Advice on one that was forgotten would come after its jobs had run.
import {
  BATCH_SETTINGS,
  flagName,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  LullError,
  optionValuesOf,
  STORED_LINES,
  type Batch,
  type BatchPreview,
  type JobSpec,
} from '../../contract/index.ts';
import { readUnset, type Flags } from '../input/option-flags.ts';
import { passCommand } from '../output/batch-changes.ts';
import type { Session } from './session.ts';

/**
 * Without one of these, jobs can succeed with their work not done, or harm other work. `--needs` is not among them,
 * because scripts for release b32a01d drop a need by leaving it off.
 */
const SAFEGUARDS = new Set(['out', 'expect', 'headers', 'while', 'lock']);

interface LeftOff {
  flag: string;
  had: string;
}

async function listLeftOff(
  session: Session,
  stored: JobSpec,
  flags: Flags,
  unset: string[],
): Promise<LeftOff[]> {
  const values = optionValuesOf(stored);
  const queues = await session.call('queues.list', {});
  const rate = queues.find(({ name }) => name === stored.queue)?.rate;
  return JOB_OPTION_LIST.flatMap((option) => {
    const { field, key, type } = option;
    const value = values[field];
    if ([value ?? []].flat().length === 0 || flags[key] !== undefined || unset.includes(field)) return [];
    const [flag, had] = [flagName(option), type.describe(value as never)];
    if (field === 'queue' && rate) return [{ flag, had: `${had}, with a rate of ${rate}` }];
    return SAFEGUARDS.has(field) ? [{ flag, had }] : [];
  });
}

function adviseRunning({ name, spec }: Batch): string {
  return spec.from === STORED_LINES
    ? 'For a separate batch, give a new --name.'
    : `To run the batch as it is: ${passCommand(name)}`;
}

/** Refuses to take a safeguard from a batch that exists, unless `--unset` names it. */
export async function refuseLeftOff(session: Session, flags: Flags, preview: BatchPreview): Promise<void> {
  const unset = readUnset(flags, JOB_OPTIONS, BATCH_SETTINGS);
  if (preview.changes.length === 0) return;
  const batch = await session.call('batches.get', { name: preview.name });
  const changesQueue = preview.changes.some(({ field }) => field === 'queue');
  const leftOff = await listLeftOff(
    session,
    batch.spec.job,
    flags,
    changesQueue ? unset : [...unset, 'queue'],
  );
  if (leftOff.length === 0) return;
  const them = leftOff.length === 1 ? 'it' : 'them';
  throw new LullError(
    'conflict',
    `This command leaves off what batch "${batch.name}" has: ${leftOff.map(({ flag, had }) => `${flag} (${had})`).join(', ')}. Nothing was changed.`,
    `Give ${them} again, or go on without ${them} by adding: ${leftOff.map(({ flag }) => `--unset ${flag.slice(2)}`).join(' ')}\n${adviseRunning(batch)}`,
  );
}
