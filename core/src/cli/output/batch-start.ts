// What `lull each` says of a preview, and of the pass that it has begun.
import {
  describeBatchChange,
  describeEarlier,
  describeRepeats,
  formatCount,
  itemNoun,
  plural,
  type BatchPreview,
  type BatchSaved,
  type ItemNoun,
} from '../../contract/index.ts';
import { batchCommand } from './batch-changes.ts';
import { countUnableToRun } from './batch-results.ts';
import { showControls } from './control-pictures.ts';
import { printable, printNote } from './printing.ts';

export function describePreview(
  { name, matched, filtered, toRun, samples, changes, toUpdate, earlier, repeats, toDrop }: BatchPreview,
  noun: ItemNoun,
): string {
  const more = toRun > samples.length ? [`… and ${formatCount(toRun - samples.length)} more`] : [];
  return [
    ...samples.map(({ command, result }) =>
      showControls(result === undefined || command.includes(result) ? command : `${command}  → ${result}`),
    ),
    ...more,
    `${noun === 'line' ? `The list has ${plural(matched, noun)}` : plural(matched, 'file matches', 'files match')}, and ${formatCount(toRun)} would run.`,
    ...(repeats > 0 ? [describeRepeats(repeats)] : []),
    ...(toDrop > 0 ? [`${plural(toDrop, 'waiting line')} would leave the batch.`] : []),
    ...(filtered > 0 ? [`${plural(filtered, 'other is', 'others are')} left out by age or size.`] : []),
    ...(changes.length > 0 ? [printable(`It would change batch "${name}":`)] : []),
    ...changes.map((change) => `  ${printable(describeBatchChange(change))}`),
    ...(toUpdate > 0 ? [`${plural(toUpdate, 'waiting job')} would take the changes.`] : []),
    ...(earlier > 0 ? [`${describeEarlier(earlier, noun)}, which only --redo runs again.`] : []),
  ].join('\n');
}

/** A new batch starts from nothing, which the user may not have meant. */
export function noteRelatedBatches(
  { name, sameFolder, maybeMoved: [moved] }: BatchPreview,
  noun: ItemNoun,
): void {
  const others = sameFolder.map((other) => `"${other}"`).join(', ');
  if (others)
    printNote(
      printable(
        `"${name}" is a new batch beside ${others} on this ${noun === 'line' ? 'list' : 'folder'}. To change one of those, give its --name.`,
      ),
    );
  if (moved === undefined) return;
  const fix = `${batchCommand('move', moved)} FOLDER`;
  printNote(
    printable(
      `Batch "${moved}" has this command, and its folder is missing. If it moved here, this keeps its done files: ${fix}`,
    ),
  );
}

function explainNoJob(batch: BatchSaved): string {
  const { total, spec, list, warning, redone, state } = batch;
  const unable = countUnableToRun(batch, spec);
  const noun = itemNoun(spec);
  if (warning) return 'paused';
  if (state === 'scanning') return `no ${noun} found so far`;
  if (unable > 0)
    return `${plural(unable, `${noun} is`, `${noun}s are`)} refused${total > 0 ? ', and no other is due' : ''}`;
  if (list?.lines === 0) return 'the list is empty';
  if (total === 0) return list ? 'no line can run' : 'no file matches';
  if (redone > 0) return `only earlier ${noun}s are to be redone`;
  return `no ${noun} is ${list ? 'new' : 'new, changed'} or failed. To take all of them, add --again`;
}

export function describePass(batch: BatchSaved): string {
  const { name, taken, queue, spec, list } = batch;
  const repeats = list?.repeats ? ` ${describeRepeats(list.repeats)}` : '';
  const found =
    taken > 0
      ? `added ${plural(taken, 'job')} to queue "${queue}"`
      : spec.watch
        ? 'nothing to take yet'
        : explainNoJob(batch);
  return printable(
    `Batch "${name}": ${found}.${repeats}${spec.watch ? ' Files are taken once they have stopped growing.' : ''}`,
  );
}
