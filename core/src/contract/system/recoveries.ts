import { z } from 'zod';
import { formatDuration } from '../format/duration.ts';
import { plural } from '../format/numbers.ts';
import { byId, nothing, page, paging, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { sweptTimer, timerSweep } from '../workflows/models.ts';

export const recoveryCause = z.enum(['start', 'wake', 'request', 'keeper', 'worker']);
export type RecoveryCause = z.infer<typeof recoveryCause>;

const recovery = z.object({
  id,
  at: time,
  elapsedMs: count,
  /** `keeper`: the keeper process ended while the engine was running. `worker`: a remote run was lost. */
  cause: recoveryCause,
  /** It found that an engine had ended without closing the catalog. */
  afterCrash: z.boolean(),
  adopted: count,
  reclaimed: count,
  reaped: count,
  timers: timerSweep,
  /** The drains that a crash cut short. `queue` is null for all queues, and `remaining` counts the jobs still ready. */
  drains: z.array(z.object({ queue: z.string().nullable(), startedAt: time, remaining: count })),
  /** Why it stopped early. The counts cover what it did before that. */
  error: z.string().nullable(),
});
export type Recovery = z.infer<typeof recovery>;

export const recoveryAction = z.enum(['adopted', 'reclaimed', 'reaped']);
export type RecoveryAction = z.infer<typeof recoveryAction>;

export const describeRecoveryAction = (action: RecoveryAction): string =>
  action === 'reaped' ? 'cancelled' : action;

const recoveryItem = z.object({
  id,
  action: recoveryAction,
  /** The job may have been pruned since. */
  jobId: id,
  name: z.string(),
  note: z.string(),
});
export type RecoveryItem = z.infer<typeof recoveryItem>;

export const recoveryMethods = {
  'recoveries.run': { input: nothing, output: recovery, reads: [] },
  /** Newest first. */
  'recoveries.list': { input: z.strictObject(paging), output: page(recovery), reads: ['recoveries'] },
  'recoveries.items': {
    input: z.strictObject({ id, action: recoveryAction.optional(), ...paging }),
    output: page(recoveryItem),
    reads: ['recoveries'],
  },
  'recoveries.timers': {
    input: byId.extend({ fate: sweptTimer.shape.fate.optional(), ...paging }),
    output: page(sweptTimer),
    reads: ['recoveries'],
  },
} satisfies MethodTable;

export function describeRecoveryCause({ cause, afterCrash }: Recovery): string {
  if (cause === 'keeper') return 'After the keeper ended';
  if (cause === 'worker') return 'After a remote run was lost';
  if (afterCrash) return 'After a crash';
  return { start: 'At start', wake: 'On wake', request: 'On request' }[cause];
}

function describeCutDrain({ queue, remaining }: Recovery['drains'][number]): string {
  const left = remaining > 0 ? `, with ${plural(remaining, 'job')} still ready` : '';
  return `The drain of ${queue === null ? 'all queues' : `queue "${queue}"`} did not finish${left}.`;
}

export function describeRecovery({ adopted, reclaimed, reaped, timers, drains, error }: Recovery): string {
  const late = `${timers.fired > 1 ? 'up to ' : ''}${formatDuration(timers.maxLateMs)} late`;
  const stale = timers.retired + timers.superseded;
  const stuck = timers.retireFailures + timers.fireFailures;
  const parts = [
    adopted > 0 && `adopted ${plural(adopted, 'command')} that kept running`,
    reclaimed > 0 && `reclaimed ${plural(reclaimed, 'job')} whose run was lost`,
    reaped > 0 &&
      `cancelled ${plural(reaped, 'job whose file no longer exists', 'jobs whose files no longer exist')}`,
    timers.fired > 0 && `fired ${plural(timers.fired, 'timer')} ${late}`,
    timers.redelivered > 0 &&
      `continued ${plural(timers.redelivered, 'workflow')} whose timer had already fired`,
    stale > 0 && `cleared ${plural(stale, 'stale timer')}`,
    timers.rearmed > 0 && `restored ${plural(timers.rearmed, 'timer')}`,
    timers.orphans > 0 && `found ${plural(timers.orphans, 'orphaned timer')}`,
    stuck > 0 && `could not fire or remove ${plural(stuck, 'timer')}`,
  ].filter((part) => part !== false);
  const done = new Intl.ListFormat('en-GB').format(parts);
  const summary = done && `${done.charAt(0).toUpperCase()}${done.slice(1)}.`;
  const sentence = [summary, ...drains.map(describeCutDrain)].join(' ').trim();
  if (error) return `${sentence} Cut short: ${error}`.trim();
  return sentence || 'Nothing needed recovering.';
}
