import { describeError, type SweptTimer } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { timerArmed, timerOrphaned } from './events.ts';
import { OpenWorkflow } from './open-workflow.ts';
import { DEADLINE } from './progress.ts';
import { findWorkflow, readTimerRows, retireTimerRow, writeTimerRow, type TimerRow } from './store.ts';

export interface Swept extends Pick<SweptTimer, 'fate' | 'note'> {
  timer: string;
  dueAt: number;
}

type Verdict = Pick<Swept, 'fate' | 'note'>;

/** Makes the rows agree with the armings that history has live, and answers with those it had to write. */
function restore(
  context: QueueContext,
  { row, progress }: OpenWorkflow,
  rows: Map<string, TimerRow>,
): TimerRow[] {
  const restored: TimerRow[] = [];
  for (const [timer, { state, arming, dueAt }] of progress.finished ? [] : progress.timers) {
    const stored = rows.get(timer);
    if (state !== 'armed' || (stored?.arming === arming && stored.dueAt === dueAt)) continue;
    restored.push({ timer, arming, dueAt, warned: 0 });
    writeTimerRow(context, row.id, { timer, arming, dueAt });
    context.catalog.emit(timerArmed, { dueAt });
  }
  return restored;
}

/** A fire is recorded first, then the workflow is woken, then the row retires. */
function deliver(context: QueueContext, workflow: OpenWorkflow, row: TimerRow): Verdict {
  const { progress } = workflow;
  const known = progress.finished ? undefined : progress.timers.get(row.timer);
  const matches = known?.arming === row.arming && known.dueAt === row.dueAt;
  let fate: Swept['fate'] = known?.state === 'armed' ? 'superseded' : 'retired';
  try {
    if (matches && known.state === 'armed') {
      workflow.attempt(() =>
        workflow.wake([{ type: 'timer-fired', subject: row.timer, arming: row.arming }]),
      );
      fate = 'fired';
    } else if (
      matches &&
      known.state === 'fired' &&
      (progress.state === 'running' || row.timer === DEADLINE)
    ) {
      workflow.attempt(() => workflow.wake());
      if (row.timer !== DEADLINE) fate = 'redelivered';
    }
  } catch (error) {
    return failToFire(context, workflow.row.id, row, error);
  }
  const refusal = retireTimerRow(context, workflow.row.id, row);
  return refusal === null ? { fate, note: null } : { fate: 'retireFailures', note: describeError(refusal) };
}

function failToFire({ catalog }: QueueContext, id: number, { timer }: TimerRow, error: unknown): Verdict {
  if (!catalog.db.inTransaction) throw error;
  const note = describeError(error);
  catalog
    .sql('UPDATE workflow_timers SET last_error = ? WHERE workflow_id = ? AND timer = ?')
    .run(note, id, timer);
  return { fate: 'fireFailures', note };
}

function warnOfOrphans({ catalog }: QueueContext, id: number, due: TimerRow[]): void {
  if (due.every((row) => row.warned)) return;
  catalog.emit(timerOrphaned, { workflowId: id });
  catalog.sql('UPDATE workflow_timers SET warned = 1 WHERE workflow_id = ?').run(id);
}

/**
 * Reads one workflow's history once, restores the rows that it calls for, and gives each due row exactly one fate.
 * It runs inside the caller's transaction.
 */
export function settleTimers(context: QueueContext, id: number): Swept[] {
  const now = context.now();
  const stored = readTimerRows(context, id);
  const isDue = (row: TimerRow): boolean => row.dueAt <= now;
  const report = (row: TimerRow, verdict: Verdict): Swept => ({
    timer: row.timer,
    dueAt: row.dueAt,
    ...verdict,
  });

  let workflow: OpenWorkflow | undefined;
  try {
    const row = findWorkflow(context, id);
    workflow = row && new OpenWorkflow(context, row);
  } catch (error) {
    return stored.filter(isDue).map((row) => report(row, failToFire(context, id, row, error)));
  }
  if (!workflow?.hasHistory) {
    warnOfOrphans(context, id, stored.filter(isDue));
    return stored.filter(isDue).map((row) => report(row, { fate: 'orphans', note: null }));
  }

  const rows = new Map(stored.map((row) => [row.timer, row]));
  const restored = restore(context, workflow, rows);
  // A restored row that is due takes the place of the wrong one. One that is not leaves that to be counted.
  for (const row of restored.filter(isDue)) rows.set(row.timer, row);
  const due = [...rows.values()].filter(isDue).sort((a, b) => a.dueAt - b.dueAt || b.arming - a.arming);
  return [
    ...restored.map((row) => report(row, { fate: 'rearmed', note: null })),
    ...due.map((row) => report(row, deliver(context, workflow, row))),
  ];
}
