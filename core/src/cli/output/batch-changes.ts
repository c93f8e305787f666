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

export const adviseOnHalt = (name: string): string =>
  `To go on, with its failures too: ${batchCommand('retry', name)} && ${batchCommand('resume', name)}`;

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

/** What the user can do about a batch's halt, its missing folder, and about the files of its earlier commands. */
export function listBatchAdvice({
  name,
  halt,
  folder,
  health,
  earlier,
  redoing,
  scanned,
  spec,
}: Batch): string[] {
  const advice = [
    Boolean(halt) && adviseOnHalt(name),
    !scanned && `It has had no pass yet. To make one: ${formatCommand(['lull', 'add', '--batch', name])}`,
    health === 'folder-missing' &&
      `The folder ${folder} is missing. If it has moved: ${batchCommand('move', name)} FOLDER`,
    earlier > redoing &&
      `${describeEarlier(earlier - redoing, itemNoun(spec))}. To redo with the present one: ${batchCommand('redo', name)}`,
  ];
  return advice.filter((line) => line !== false).map((line) => printable(line));
}
