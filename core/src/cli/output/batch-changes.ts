import {
  describeBatchChange,
  describeEarlier,
  formatCommand,
  itemNoun,
  plural,
  type Batch,
  type BatchSaved,
} from '../../contract/index.ts';
import { printable } from './printing.ts';

/** A command about a batch, with its name quoted for a shell. */
export const batchCommand = (verb: string, name: string): string =>
  formatCommand(['lull', 'batch', verb, name]);

export const adviseOnHalt = ({ name, counts }: Batch): string =>
  counts.failed > 0
    ? `To go on, with its failures too: ${batchCommand('retry', name)} && ${batchCommand('resume', name)}`
    : `To go on: ${batchCommand('resume', name)}`;

/** One line for each thing that saving did to a batch that existed. */
export function describeSaved({ changes, updated, redone, spec }: BatchSaved): string[] {
  return [
    ...changes.map((change) => `  ${printable(describeBatchChange(change))}`),
    ...(updated > 0 ? [`${plural(updated, 'waiting job')} took the changes.`] : []),
    ...(redone > 0
      ? [`Added ${plural(redone, 'job')} for the ${itemNoun(spec)}s of an earlier command.`]
      : []),
  ];
}

export const passCommand = (name: string): string => formatCommand(['lull', 'add', '--batch', name]);

/** A retry takes only failed files, and a resume takes cancelled ones only if the batch itself was cancelled. */
export function adviseOnCancelled({ name, state, counts: { cancelled }, spec }: Batch): string[] {
  if (cancelled === 0 || state === 'scanning') return [];
  const noun = itemNoun(spec);
  const resume = batchCommand('resume', name);
  const fix =
    state === 'cancelled' ? resume : `${state === 'paused' ? `${resume} && ` : ''}${passCommand(name)}`;
  return [
    printable(
      `${plural(cancelled, `${noun} was`, `${noun}s were`)} cancelled. To run what is not done: ${fix}`,
    ),
  ];
}

/** What the user can do about a batch's halt, its missing folder, and its cancelled files and those of earlier commands. */
export function listBatchAdvice(batch: Batch): string[] {
  const { name, halt, folder, health, earlier, redoing, scanned, spec } = batch;
  const advice = [
    Boolean(halt) && adviseOnHalt(batch),
    !scanned && `It has had no pass yet. To make one: ${passCommand(name)}`,
    ...adviseOnCancelled(batch),
    health === 'folder-missing' &&
      `The folder ${folder} is missing. If it has moved: ${batchCommand('move', name)} FOLDER`,
    earlier > redoing &&
      `${describeEarlier(earlier - redoing, itemNoun(spec))}. To redo with the present one: ${batchCommand('redo', name)}`,
  ];
  return advice.filter((line) => line !== false).map((line) => printable(line));
}
