import { MAX_DURATION_MS } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import type { Handlers, Registration, RunInspection } from '../handlers.ts';
import { writeJournal } from '../store/journal.ts';
import { isUnchanged, listOpenRuns, setRunOwner, whyReclaimable, type OpenRun } from './open-runs.ts';
import type { Owners } from '../store/owners.ts';
import { describeReclaim, recordItem } from '../store/recovery-log.ts';
import type { Runner } from '../run/runner.ts';
import { settle } from '../run/settle.ts';

export interface QueueParts {
  context: QueueContext;
  handlers: Handlers;
  owners: Owners;
  runner: Runner;
}

/** An open run that no engine is working on. */
export interface Orphan {
  run: OpenRun;
  why: string;
  rebooted: boolean;
}

export function findOrphans({ context, handlers, owners, runner }: QueueParts): Orphan[] {
  // Runs are read before owners. Otherwise an owner that registered in between would be taken for dead.
  const runs = listOpenRuns(context);
  const ownerStates = owners.checkAll();
  return runs.flatMap((run) => {
    if (runner.find(run.runId)) return [];
    // Only a process that can inspect a kept run's processes may decide that the run is lost.
    if (run.kept && !handlers.byKind.get(run.kind)?.keptRuns) return [];
    const mine = run.ownerId !== null && run.ownerId === owners.id;
    const owner = mine ? 'self-inactive' : (ownerStates.get(run.ownerId ?? 0)?.liveness ?? 'dead');
    const why = whyReclaimable(owner, run.leaseExpiresAt, context.now());
    return why === null ? [] : [{ run, why, rebooted: owner === 'rebooted' }];
  });
}

export interface OrphanOptions {
  recoveryId: number;
  /**
   * False in a process that is about to exit. It counts a surviving command as adopted, and leaves it to its keeper.
   */
  monitors: boolean;
}

/** Adopts or reclaims one orphan. */
export async function recoverOrphan(
  parts: QueueParts,
  { run, why, rebooted }: Orphan,
  options: OrphanOptions,
): Promise<void> {
  const registration = parts.handlers.byKind.get(run.kind);
  const inspection: RunInspection =
    run.kept && registration?.keptRuns
      ? await registration.keptRuns.inspect(run.runId, rebooted)
      : { type: 'over', ending: { type: 'lost', reason: why } };

  if (inspection.type === 'over') settleOrphan(parts, run, inspection, options.recoveryId);
  else if (registration) adopt(parts, run, registration, options);
}

function adopt(
  { context, owners, runner }: QueueParts,
  run: OpenRun,
  registration: Registration,
  options: OrphanOptions,
): void {
  const { keptRuns, leaseMs } = registration;
  const monitors = options.monitors || run.cancelling === 1;
  if (!keptRuns || (!monitors && run.ownerId === null)) return;

  const ownerId = monitors ? owners.register() : null;
  const adopted = context.catalog.transact(() => {
    if (!isUnchanged(context, run)) return false;
    setRunOwner(context, run.runId, ownerId, context.now() + (monitors ? leaseMs : MAX_DURATION_MS));
    const note = 'It kept running while Lull was down';
    writeJournal(context, run.jobId, 'adopted', note);
    recordItem(context, options.recoveryId, { action: 'adopted', jobId: run.jobId, name: run.name, note });
    return true;
  });
  if (!adopted || !monitors) return;
  const active = runner.adopt(run, registration, (view, link) => keptRuns.resume(view, link));
  if (run.cancelling) active.abort('cancelled');
}

function settleOrphan(
  { context, handlers }: QueueParts,
  run: OpenRun,
  { ending, endedAt = context.now() }: Extract<RunInspection, { type: 'over' }>,
  recoveryId: number,
): void {
  const { runId, jobId, name } = run;
  const registration = handlers.byKind.get(run.kind);
  const completed = ending.type !== 'lost' && ending.type !== 'unstarted' && ending.type !== 'interrupted';
  const closed = context.catalog.transact(() => {
    if (!isUnchanged(context, run)) return false;
    const exit = typeof ending.exitCode === 'number' ? `, with exit code ${ending.exitCode}` : '';
    const note = `It ended while Lull was down${exit}`;
    if (completed) writeJournal(context, jobId, 'adopted', note);
    const plan = settle(context, runId, ending, { backoff: registration?.task.backoff, endedAt });
    if (completed) recordItem(context, recoveryId, { action: 'adopted', jobId, name, note });
    else if (plan)
      recordItem(context, recoveryId, { action: 'reclaimed', jobId, name, note: describeReclaim(plan) });
    return true;
  });
  if (closed) registration?.keptRuns?.forget(runId);
}
