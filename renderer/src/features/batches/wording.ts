import { describeEarlier, describeRepeats, formatCount, plural } from '@lull/core/internal/contract';
import type { BatchPreview, ItemNoun } from '@lull/core/internal/contract';

type Counted = Pick<BatchPreview, 'matched' | 'toRun' | 'complete'> &
  Partial<Pick<BatchPreview, 'moved' | 'hungMount' | 'refused' | 'filtered'>>;

export function describeMatches({ matched, complete }: Counted): string {
  if (matched === 0) return complete ? 'No file matches' : 'No file matches so far';
  return `${complete ? '' : 'At least '}${plural(matched, 'file matches', 'files match')}`;
}

/** What saving does to the batches that exist. */
export function describeEffects(preview: BatchPreview, isNew: boolean, noun: ItemNoun = 'file'): string {
  const { name, exists, changes, toUpdate, earlier, sameFolder } = preview;
  return [
    isNew && exists && `Start ${changes.length > 0 ? 'changes' : 'continues'} the existing batch ${name}.`,
    sameFolder.length > 0 &&
      `This is a new batch, beside ${sameFolder.join(', ')} on the same ${noun === 'line' ? 'list' : 'folder'}.`,
    toUpdate > 0 && `${plural(toUpdate, `waiting ${noun}`)} will take the changes.`,
    earlier > 0 && `${describeEarlier(earlier, noun)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Such as `9 to run; 2 refused; 1 already done or in progress`. */
function describeShares({ matched, toRun, refused = 0 }: Counted): string {
  const rest = matched - toRun - refused;
  return [
    `${formatCount(toRun)} to run`,
    refused > 0 && `${formatCount(refused)} refused`,
    rest > 0 && `${formatCount(rest)} already done or in progress`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** The files that are in the folder, and are not counted. */
export function describeLeftAside({ filtered, skipsResultsFolder }: BatchPreview): string {
  return [
    filtered > 0 && `${plural(filtered, 'file is', 'files are')} left out by age or size.`,
    skipsResultsFolder && 'Nothing in the results folder is taken.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Such as `2026/a.raw → Small/2026/a.jpg`. Paths within the batch's folder are given from there. */
export function describeResult(input: string, result: string, folder: string): string {
  const top = `${folder.replace(/\/+$/, '')}/`;
  return [input, result].map((path) => (path.startsWith(top) ? path.slice(top.length) : path)).join(' → ');
}

export function describeToRun(counted: Counted): string {
  const { matched, toRun, complete, moved, hungMount, filtered } = counted;
  if (hungMount) return `The drive or share at ${hungMount} does not answer, so its files are not counted.`;
  if (!complete) return 'The folder is large, so the rest is counted once the batch starts.';
  if (matched === 0 && filtered) return '';
  if (matched === 0) return 'Check the folder, and the patterns that include and leave out files.';
  if (toRun === matched) return 'Each file gets its own job. Subfolders are included.';
  const elsewhere = moved ? `, ${formatCount(moved)} of them under another path` : '';
  return `${describeShares(counted)}${elsewhere}.`;
}

export function describeLines({ matched, complete }: Counted): string {
  return matched === 0 && complete
    ? 'No line to run'
    : `${complete ? '' : 'At least '}${plural(matched, 'line')}`;
}

export function describeLinesToRun(preview: BatchPreview): string {
  const { matched, toRun, complete, repeats, toDrop } = preview;
  if (!complete) return 'The list is long, so the rest is counted once the batch starts.';
  const due = toRun === matched ? 'Each gets its own job, in this order.' : `${describeShares(preview)}.`;
  return [
    matched > 0 && due,
    repeats > 0 && describeRepeats(repeats),
    toDrop > 0 && `${plural(toDrop, 'waiting line')} will leave the batch.`,
  ]
    .filter(Boolean)
    .join(' ');
}
