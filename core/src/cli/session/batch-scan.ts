import { formatCount, plural, type Batch } from '../../contract/index.ts';
import { batchCommand } from '../output/batch-changes.ts';
import { noteOverwrite } from '../output/batch-results.ts';
import { showControls } from '../output/control-pictures.ts';
import { printNote, printable } from '../output/printing.ts';
import { ProgressLine } from '../output/progress-line.ts';
import type { Session } from './session.ts';

export function noteProblems(found: Pick<Batch, 'problems' | 'problemCount' | 'inTheWay'>): void {
  const { problems, problemCount } = found;
  for (const { path, message } of problems)
    printNote(`Left out ${showControls(path)}: ${showControls(message)}.`);
  if (problemCount > problems.length) printNote(`And ${formatCount(problemCount - problems.length)} more.`);
  noteOverwrite(found);
}

export function noteMoved({ moved }: Pick<Batch, 'moved'>): void {
  if (moved === 0) return;
  const found = plural(moved, 'done file has', 'done files have');
  printNote(
    `${found} moved, and will not run again. If the path matters to the result, add --again --redo-moved.`,
  );
}

/** Waits until the pass has scanned the whole folder, and prints the paths that it left out. */
export async function waitForScan(session: Session, started: Batch): Promise<Batch> {
  const progress = new ProgressLine();
  let batch = started;
  const onInterrupt = (): void => {
    progress.end();
    const fix = batchCommand('cancel', started.name);
    printNote(
      printable(`The whole list was taken, and an engine adds the rest of its jobs. To stop it: ${fix}`),
    );
    process.kill(process.pid, 'SIGINT');
  };
  if (started.list) process.once('SIGINT', onInterrupt);
  try {
    while (batch.state === 'scanning' && batch.health !== 'folder-missing') {
      progress.show(`Scanning: ${plural(batch.taken, 'job')} added`);
      const { name, taken } = batch;
      batch = await session.call('batches.scan', { name });
      if (batch.hungMount !== null && batch.taken === taken) break;
    }
  } finally {
    progress.end();
    process.off('SIGINT', onInterrupt);
  }
  noteProblems(batch);
  if (batch.hungMount !== null) printNote(printable(`The rest of the scan waits for ${batch.waitingFor}.`));
  noteMoved(batch);
  if (batch.warning) printNote(`The batch is ${batch.halt ? 'halted' : 'paused'}. ${batch.warning}`);
  return batch;
}
