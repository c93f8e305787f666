import { describeError, type SweptTimer } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { timerOrphaned } from './events.ts';
import { LoadedWorkflow } from './loaded-workflow.ts';
import { DEADLINE } from './history.ts';
import { findWorkflow, readTimerRows, retireTimerRow, writeTimerRow, type TimerRow } from './store.ts';

export interface TimerOutcome extends Pick<SweptTimer, 'fate' | 'note'> {
  timer: string;
  dueAt: number;
}

function outcomeOf(
  { timer, dueAt }: TimerRow,
  fate: TimerOutcome['fate'],
  note: string | null = null,
): TimerOutcome {
  return { timer, dueAt, fate, note };
}

/** Writes the row of each armed timer in the history whose row is missing or wrong. Returns the rows written. */
function restoreRows(
  context: QueueContext,
  { row, snapshot }: LoadedWorkflow,
  rows: Map<string, TimerRow>,
): TimerRow[] {
  const restored: TimerRow[] = [];
  for (const [timer, { state, arming, dueAt }] of snapshot.finished ? [] : snapshot.timers) {
    const stored = rows.get(timer);
    if (state !== 'armed' || (stored?.arming === arming && stored.dueAt === dueAt)) continue;
    restored.push({ timer, arming, dueAt, warned: 0 });
    writeTimerRow(context, row.id, { timer, arming, dueAt });
  }
  return restored;
}

/** Records the fire, advances the workflow, and then deletes the row, in that order. */
function settleDueRow(context: QueueContext, workflow: LoadedWorkflow, row: TimerRow): TimerOutcome {
  const { snapshot } = workflow;
  const known = snapshot.finished ? undefined : snapshot.timers.get(row.timer);
  const matches = known?.arming === row.arming && known.dueAt === row.dueAt;
  let fate: TimerOutcome['fate'] = known?.state === 'armed' ? 'superseded' : 'retired';
  try {
    if (matches && known.state === 'armed') {
      workflow.transact(() =>
        workflow.advance([{ type: 'timer-fired', subject: row.timer, arming: row.arming }]),
      );
      fate = 'fired';
    } else if (
      matches &&
      known.state === 'fired' &&
      (snapshot.state === 'running' || row.timer === DEADLINE)
    ) {
      workflow.transact(() => workflow.advance());
      if (row.timer !== DEADLINE) fate = 'redelivered';
    }
  } catch (error) {
    return recordFailure(context, workflow.row.id, row, error);
  }
  const error = retireTimerRow(context, workflow.row.id, row);
  return error === null ? outcomeOf(row, fate) : outcomeOf(row, 'retireFailures', describeError(error));
}

function recordFailure({ catalog }: QueueContext, id: number, row: TimerRow, error: unknown): TimerOutcome {
  if (!catalog.db.inTransaction) throw error;
  const note = describeError(error);
  catalog
    .sql('UPDATE workflow_timers SET last_error = ? WHERE workflow_id = ? AND timer = ?')
    .run(note, id, row.timer);
  return outcomeOf(row, 'fireFailures', note);
}

function warnOfOrphans({ catalog }: QueueContext, id: number, due: TimerRow[]): void {
  if (due.every((row) => row.warned)) return;
  catalog.emit(timerOrphaned, { workflowId: id });
  catalog.sql('UPDATE workflow_timers SET warned = 1 WHERE workflow_id = ?').run(id);
}

/**
 * Reads one workflow's history once, restores its timer rows from it, and gives each due row exactly one fate.
 * Runs inside the caller's transaction.
 */
export function settleTimers(context: QueueContext, id: number): TimerOutcome[] {
  const now = context.now();
  const stored = readTimerRows(context, id);
  const isDue = (row: TimerRow): boolean => row.dueAt <= now;

  let workflow: LoadedWorkflow | undefined;
  try {
    const row = findWorkflow(context, id);
    workflow = row && new LoadedWorkflow(context, row);
  } catch (error) {
    return stored.filter(isDue).map((row) => recordFailure(context, id, row, error));
  }
  if (!workflow?.hasHistory) {
    warnOfOrphans(context, id, stored.filter(isDue));
    return stored.filter(isDue).map((row) => outcomeOf(row, 'orphans'));
  }

  const rows = new Map(stored.map((row) => [row.timer, row]));
  const restored = restoreRows(context, workflow, rows);
  // A restored row replaces the wrong one here only if it is due. Otherwise the wrong row must still be counted.
  for (const row of restored.filter(isDue)) rows.set(row.timer, row);
  const due = [...rows.values()].filter(isDue).sort((a, b) => a.dueAt - b.dueAt || b.arming - a.arming);
  return [
    ...restored.map((row) => outcomeOf(row, 'rearmed')),
    ...due.map((row) => settleDueRow(context, workflow, row)),
  ];
}
