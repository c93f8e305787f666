import type { QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import { continueRun, pauseRun } from '../../queue/run/pausing.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { countYield } from './idle-drains.ts';
import { toWait, type Hold } from './holds.ts';

/**
 * Pauses or interrupts a run while its queue has a hold, and continues it afterwards. Only a command can be paused or
 * safely ended, so an HTTP request is left to finish.
 */
export function applyYield(
  { context, runner }: Runtime,
  run: ActiveRun,
  queue: QueueRow,
  hold: Hold | null,
): void {
  if (run.aborted || run.hasDoneItsWork) return;
  if (!hold || queue.onReturn === 'finish') continueRun(context, run, 'queue');
  if (!hold || queue.onReturn === 'finish' || !run.registration.kept || runner.offerToDrains(run)) return;

  // It has given the machine back already, and would lose its work.
  if (queue.onReturn === 'interrupt' && run.pauses.has('user')) return;

  const note = hold.type === 'in-use' ? 'The machine is in use' : `Waiting for ${hold.words}`;
  const hasYielded = run.pauses.has('queue');
  if (queue.onReturn === 'interrupt')
    run.interrupt(hold.type === 'closed' ? "Its queue's hours closed" : note);
  else if (!pauseRun(context, run, 'queue', { wait: toWait(hold, true), note })) return;
  if (!hasYielded) context.catalog.transact(() => countYield(context, queue.name));
}
