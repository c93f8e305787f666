import { MAX_DURATION_MS } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import type { Handlers, Registration, RunInspection } from '../handlers.ts';
import { writeJournal } from '../store/journal.ts';
import { handOver, isUnchanged, judge, listOpenRuns, type Attendance, type OpenRun } from './open-runs.ts';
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

/** An open run that nobody is working on. */
export interface Orphan {
  run: OpenRun;
  why: string;
  rebooted: boolean;
}

export function findOrphans({ context, handlers, owners, runner }: QueueParts): Orphan[] {
  // Runs are read before owners, so the owner of each run read has already signed in.
  const runs = listOpenRuns(context);
  const surveyed = owners.survey();
  return runs.flatMap((run) => {
    if (runner.find(run.runId)) return [];
    // Only a process that can see a kept run's processes may say that it is lost.
    if (run.kept && !handlers.byKind.get(run.kind)?.keptRuns) return [];
    const mine = run.ownerId !== null && run.ownerId === owners.id;
    const owner: Attendance = mine ? 'let-go' : (surveyed.get(run.ownerId ?? 0)?.liveness ?? 'dead');
    const why = judge(owner, run.leaseExpiresAt, context.now());
    return why === null ? [] : [{ run, why, rebooted: owner === 'rebooted' }];
  });
}

export interface RescueTerms {
  recoveryId: number;
  /** False in a process that is about to exit: it counts a surviving command and leaves it with its keeper. */
  attends: boolean;
}

/** Adopts or reclaims one orphan. */
export async function rescue(
  parts: QueueParts,
  { run, why, rebooted }: Orphan,
  terms: RescueTerms,
): Promise<void> {
  const registration = parts.handlers.byKind.get(run.kind);
  const survival: RunInspection =
    run.kept && registration?.keptRuns
      ? await registration.keptRuns.inspect(run.runId, rebooted)
      : { type: 'over', ending: { type: 'lost', reason: why } };

  if (survival.type === 'over') close(parts, run, survival, terms.recoveryId);
  else if (registration) adopt(parts, run, registration, terms);
}

function adopt(
  { context, owners, runner }: QueueParts,
  run: OpenRun,
  registration: Registration,
  terms: RescueTerms,
): void {
  const { keptRuns, leaseMs } = registration;
  const attends = terms.attends || run.cancelling === 1;
  if (!keptRuns || (!attends && run.ownerId === null)) return;

  const ownerId = attends ? owners.register() : null;
  const adopted = context.catalog.transact(() => {
    if (!isUnchanged(context, run)) return false;
    handOver(context, run.runId, ownerId, context.now() + (attends ? leaseMs : MAX_DURATION_MS));
    const note = 'It kept running while Lull was down';
    writeJournal(context, run.jobId, 'adopted', note);
    recordItem(context, terms.recoveryId, { action: 'adopted', jobId: run.jobId, name: run.name, note });
    return true;
  });
  if (!adopted || !attends) return;
  const active = runner.adopt(run, registration, (view) => keptRuns.resume(view));
  if (run.cancelling) active.abort('cancelled');
}

function close(
  { context, handlers }: QueueParts,
  run: OpenRun,
  { ending, endedAt = context.now() }: Extract<RunInspection, { type: 'over' }>,
  recoveryId: number,
): void {
  const { runId, jobId, name } = run;
  const registration = handlers.byKind.get(run.kind);
  const ranToItsEnd = ending.type !== 'lost' && ending.type !== 'unstarted' && ending.type !== 'interrupted';
  const closed = context.catalog.transact(() => {
    if (!isUnchanged(context, run)) return false;
    const exit = typeof ending.exitCode === 'number' ? `, with exit code ${ending.exitCode}` : '';
    const note = `It ended while Lull was down${exit}`;
    if (ranToItsEnd) writeJournal(context, jobId, 'adopted', note);
    const plan = settle(context, runId, ending, { backoff: registration?.task.backoff, endedAt });
    if (ranToItsEnd) recordItem(context, recoveryId, { action: 'adopted', jobId, name, note });
    else if (plan)
      recordItem(context, recoveryId, { action: 'reclaimed', jobId, name, note: describeReclaim(plan) });
    return true;
  });
  if (closed) registration?.keptRuns?.forget(runId);
}
