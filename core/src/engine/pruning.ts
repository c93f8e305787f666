import { MINUTE } from '../contract/index.ts';
import { PRUNE_BATCH, pruneBatch, type Retention } from '../queue/prune.ts';
import { persistent } from '../timers/persistent.ts';
import { worked } from '../timers/timer-result.ts';
import type { System } from './system.ts';

export function startPruning({ context, timers }: System, retention: Retention): void {
  const task = persistent(() => {
    const removed = pruneBatch(context, retention);
    return worked(
      removed,
      removed === PRUNE_BATCH ? { type: 'continue' } : { type: 'recur', afterMs: 10 * MINUTE },
    );
  });
  timers.ensure('prune', task);
}
