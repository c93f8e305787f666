// What `lull each` checks before it makes a batch, or changes one, in a way that its user may not have meant.
import { formatCommand, isList, LullError, type BatchPreview, type Input } from '../../contract/index.ts';
import { batchCommand } from '../output/batch-changes.ts';
import { printable, printNote } from '../output/printing.ts';
import type { Session } from './session.ts';

type Given = Input<'batches.preview'>;

const OR_NEW = 'For a second batch, give a new --name, or --overwrite to replace those results.';

/** Stops an unnamed new batch whose results are another's. It would refuse its files, and then ask for attention. */
export async function refuseSecondBatch(
  session: Session,
  given: Given,
  preview: BatchPreview,
): Promise<void> {
  if (preview.exists || given.job.out === undefined || given.name !== undefined || given.overwrite) return;
  const [moved] = preview.maybeMoved;
  if (moved !== undefined)
    throw new LullError(
      'conflict',
      `Batch "${moved}" has this command, and its folder is missing. No batch was made.`,
      `If the folder moved here, add ${formatCommand(['--name', moved])}, or run: ${batchCommand('move', moved)} ${formatCommand([given.folder])}\n${OR_NEW}`,
    );
  if (preview.sameResultsFolder.length === 0) return;
  const isKnown = preview.complete || preview.madeBy !== null;
  const { madeBy } = isKnown ? preview : await session.call('batches.preview', { ...given, samples: 0 });
  if (madeBy === null) return;
  const { spec } = await session.call('batches.get', { name: madeBy });
  const isAlike = isList(given) ? isList(spec) : preview.sameFolder.includes(madeBy);
  const fix = isAlike
    ? `To change that batch, add ${formatCommand(['--name', madeBy])}, and --redo to make its results again.`
    : `Give --out another folder. If that batch's folder moved here, add ${formatCommand(['--name', madeBy])}.`;
  throw new LullError(
    'conflict',
    `This would be a new batch, and batch "${madeBy}" has made results where it would put its own. No batch was made.`,
    `${fix}\n${OR_NEW}`,
  );
}

/** For a batch that exists. Each `lull each` gives all of its settings, so one with no --queue leaves its queue. */
export async function noteEffectsOfPass(
  session: Session,
  given: Given,
  preview: BatchPreview,
): Promise<void> {
  const { name, state, queue } = await session.call('batches.get', { name: preview.name });
  if (state === 'paused') printNote(printable(`Batch "${name}" is paused, and a new pass resumes it.`));
  if (given.job.queue !== undefined || !preview.changes.some(({ field }) => field === 'queue')) return;
  printNote(
    printable(
      `Without --queue, the batch leaves queue "${queue}", so its limits no longer apply. To keep them, add ${formatCommand(['--queue', queue])}.`,
    ),
  );
}
