import { hasBracket, MAX_DURATION_MS, SECOND } from '../../contract/index.ts';
import { withTimeout, type Clock } from '../../timers/clock.ts';
import type { QueueContext } from '../context.ts';
import {
  forgetRun,
  type CleanUp,
  type Handlers,
  type Registration,
  type RunInspection,
} from '../handlers.ts';
import type { StoredEnding } from '../outcome.ts';
import { writeJournal } from '../store/journal.ts';
import { isUnchanged, listOpenRuns, setRunOwner, whyReclaimable, type OpenRun } from './open-runs.ts';
import type { Owners } from '../store/owners.ts';
import { describeReclaim, recordItem } from '../store/recovery-log.ts';
import type { Runner } from '../run/runner.ts';
import { settle } from '../run/settle.ts';

/** How long a process that is about to exit waits for a hook, before it leaves that to its keeper. */
export const BRIEF_HOOK_MS = 5 * SECOND;

export interface QueueParts {
  clock: Clock;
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
    const registration = handlers.byKind.get(run.kind);
    if (run.kept && !registration?.keptRuns) return [];
    // Nor can any other run the hooks of a request, or put its result in place.
    if (run.kind === 'http' && !registration && (hasBracket(run.payload) || run.payload.includes('"out":')))
      return [];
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

  if (inspection.type === 'running') return registration && adopt(parts, run, registration, options);
  const { cleanUp } = registration ?? {};
  const ending = cleanUp?.resumeFrom(run, inspection.ending);
  if (registration && cleanUp && ending)
    await finishHooks(parts, run, { ...registration, cleanUp }, ending, options);
  else settleOrphan(parts, run, inspection, options.recoveryId);
}

const hasCompleted = ({ type }: StoredEnding): boolean =>
  type !== 'lost' && type !== 'unstarted' && type !== 'interrupted';

async function finishHooks(
  { clock, context, owners, runner }: QueueParts,
  run: OpenRun,
  registration: Registration & { cleanUp: CleanUp },
  ending: StoredEnding,
  { recoveryId, monitors }: OrphanOptions,
): Promise<void> {
  const { jobId, name } = run;
  const ownerId = owners.register();
  const adopted = context.catalog.transact(() => {
    if (!isUnchanged(context, run)) return false;
    setRunOwner(context, run.runId, ownerId, context.now() + registration.leaseMs);
    const isComplete = hasCompleted(ending);
    const note = `${isComplete ? 'It ended while Lull was down' : ending.reason}. Lull finishes its hooks first`;
    writeJournal(context, jobId, 'adopted', note);
    recordItem(context, recoveryId, { action: isComplete ? 'adopted' : 'reclaimed', jobId, name, note });
    return true;
  });
  if (!adopted) return;
  const carry: unknown = ending.carry === undefined ? undefined : JSON.parse(ending.carry);
  const active = runner.adopt(run, registration, (view, link) =>
    registration.cleanUp.run(view, link, { ...ending, carry }),
  );
  active.isReported = true;
  if (monitors) return;
  await withTimeout(clock, BRIEF_HOOK_MS, runner.returned(active));
  active.abort('left');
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
  const completed = hasCompleted(ending);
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
  if (closed && registration) forgetRun(registration, runId);
}
