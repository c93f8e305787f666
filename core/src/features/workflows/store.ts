import { LullError, SHOWN_RESULT_LENGTH, type WorkflowState } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { CompiledWorkflow } from './definition.ts';
import { timerArmed } from './events.ts';
import type { HistoryEvent, NewHistoryEvent } from './history.ts';

export interface WorkflowRow {
  id: number;
  name: string;
  definition: CompiledWorkflow;
  run: number;
  state: WorkflowState;
  jobId: number | null;
  schedule: string | null;
  scheduledFor: number | null;
  /** The signals that it is waiting for, as a JSON list. */
  awaiting: string;
  dismissed: number;
  createdAt: number;
  finishedAt: number | null;
}

const WORKFLOW = `
  SELECT id, name, definition, run, state, job_id AS jobId, schedule, scheduled_for AS scheduledFor,
         awaiting, dismissed, created_at AS createdAt, finished_at AS finishedAt
  FROM workflows WHERE id = ?`;

export function findWorkflow({ catalog }: QueueContext, id: number): WorkflowRow | undefined {
  const row = catalog.sql<Omit<WorkflowRow, 'definition'> & { definition: string }>(WORKFLOW).get(id);
  return row && { ...row, definition: JSON.parse(row.definition) as CompiledWorkflow };
}

export function requireWorkflow(context: QueueContext, id: number): WorkflowRow {
  const row = findWorkflow(context, id);
  if (row) return row;
  throw new LullError('not-found', `There is no workflow ${id}.`, 'To list them: lull workflow list');
}

export const HISTORY = `
  SELECT id, at, type, subject, data FROM workflow_events WHERE workflow_id = ? AND run = ? AND id > ? ORDER BY id LIMIT ?`;

export function readHistory(
  { catalog }: QueueContext,
  id: number,
  run: number,
  afterId = 0,
  limit = -1,
): HistoryEvent[] {
  return catalog
    .sql<{ id: number; at: number; type: string; subject: string | null; data: string }>(HISTORY)
    .all(id, run, afterId, limit)
    .map(({ data, ...event }) => ({ ...(JSON.parse(data) as object), ...event }) as HistoryEvent);
}

/** The history is replayed at every step, which would otherwise read every earlier result again. */
function splitLongResult(event: NewHistoryEvent): [NewHistoryEvent, longResult: string | null] {
  if (event.type !== 'step-succeeded' || !event.result || event.result.length <= SHOWN_RESULT_LENGTH)
    return [event, null];
  return [
    { ...event, result: event.result.slice(0, SHOWN_RESULT_LENGTH), long: true as const },
    event.result,
  ];
}

const APPEND = `
  INSERT INTO workflow_events (workflow_id, run, at, type, subject, data, long_result) VALUES (?, ?, ?, ?, ?, ?, ?)`;

export function appendEvent(
  { catalog, now }: QueueContext,
  { id, run }: WorkflowRow,
  newEvent: NewHistoryEvent,
): HistoryEvent {
  const [event, longResult] = splitLongResult(newEvent);
  const { type, subject = null, ...data } = event;
  const at = now();
  const { lastInsertRowid } = catalog
    .sql(APPEND)
    .run(id, run, at, type, subject, JSON.stringify(data), longResult);
  catalog.mark('workflows');
  return { ...event, id: Number(lastInsertRowid), at };
}

export function readLongResult({ catalog }: QueueContext, eventId: number): string | undefined {
  return catalog.sql<string>('SELECT long_result FROM workflow_events WHERE id = ?').pluck().get(eventId);
}

export interface TimerRow {
  timer: string;
  /** The id of the `timer-armed` event that wrote the row. */
  arming: number;
  dueAt: number;
  warned: number;
}

export function readTimerRows({ catalog }: QueueContext, id: number): TimerRow[] {
  const rows = 'SELECT timer, arming, due_at AS dueAt, warned FROM workflow_timers WHERE workflow_id = ?';
  return catalog.sql<TimerRow>(rows).all(id);
}

export function writeTimerRow(
  { catalog }: QueueContext,
  id: number,
  { timer, arming, dueAt }: Omit<TimerRow, 'warned'>,
): void {
  const write = `
    INSERT INTO workflow_timers (workflow_id, timer, arming, due_at) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET arming = excluded.arming, due_at = excluded.due_at, last_error = NULL`;
  catalog.sql(write).run(id, timer, arming, dueAt);
  catalog.emit(timerArmed, { dueAt });
}

/** Deletes a timer's row, unless it has been armed again since. Returns the error if that fails, else null. */
export function retireTimerRow(
  { catalog }: QueueContext,
  id: number,
  { timer, arming, dueAt }: Omit<TimerRow, 'warned'>,
): unknown {
  try {
    catalog
      .sql('DELETE FROM workflow_timers WHERE workflow_id = ? AND timer = ? AND arming = ? AND due_at = ?')
      .run(id, timer, arming, dueAt);
    return null;
  } catch (error) {
    // A leftover row is harmless, but a transaction that SQLite has rolled back cannot continue.
    if (!catalog.db.inTransaction) throw error;
    return error;
  }
}
