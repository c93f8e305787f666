import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError, LullError } from '../../contract/index.ts';
import { account, dueAt } from './accounting.ts';
import type { ScheduleContext } from './context.ts';
import { scheduleFailed } from './events.ts';
import { selectSchedules } from './store.ts';

export interface TickReport {
  fired: number;
  missed: number;
  /** Schedules whose firing failed. They stay due. */
  errors: { schedule: string; message: string }[];
  /** When the next occurrence is due. Null when none is ahead. */
  nextAt: number | null;
}

const NEEDS_ACCOUNTING = `next_at <= :now OR accounted_at > :now OR (zone <> :zone AND settings ->> 'tz' IS NULL)`;

// An active schedule with no next time waits for an event, and only its timing can tell whether that has happened.
const CANDIDATES = `
  SELECT id, name, (${NEEDS_ACCOUNTING}) AS certain FROM schedules
  WHERE certain OR (state = 'active' AND next_at IS NULL) ORDER BY next_at, id`;

function listToAccount(context: ScheduleContext): { id: number; name: string }[] {
  const now = context.now();
  const isDue = (id: number): boolean =>
    selectSchedules(context, 'id = ?', id).some((row) => dueAt(context, row, now) !== null);
  return context.catalog
    .sql<{ id: number; name: string; certain: number | null }>(CANDIDATES)
    .all({ now, zone: context.machine.zone() })
    .filter(({ id, certain }) => certain || isDue(id));
}

function recordFailure({ catalog }: ScheduleContext, id: number, message: string): void {
  try {
    catalog.transact(() => {
      catalog
        .sql('UPDATE schedules SET last_error = ?, error_count = error_count + 1 WHERE id = ?')
        .run(message, id);
      catalog.mark('schedules');
    });
  } catch {
    // The catalog accepts no writes. The tick's report still has the error.
  }
}

/** Accounts for every schedule that is due, each in its own transaction, so that one failure does not block the others. */
export async function tick(context: ScheduleContext, signal: AbortSignal): Promise<TickReport> {
  const { catalog, presence } = context;
  const report: TickReport = { fired: 0, missed: 0, errors: [], nextAt: null };
  const due = listToAccount(context);
  const failed: number[] = [];
  if (due.length === 0) presence.touch();

  for (const [index, { id, name }] of due.entries()) {
    if (index > 0) await nextTurn();
    if (signal.aborted) return report;
    try {
      presence.touch();
      // Read again under the write lock, since another ticker may have fired it.
      const [done] = catalog.transact(() =>
        selectSchedules(context, 'id = ?', id).map((row) => account(context, row)),
      );
      if (done?.schedule.state === 'broken')
        catalog.emit(scheduleFailed, {
          schedule: name,
          error: new LullError('invalid', done.schedule.lastError ?? ''),
        });
      report.fired += done?.fired ?? 0;
      report.missed += done?.missed ?? 0;
    } catch (error) {
      report.errors.push({ schedule: name, message: describeError(error) });
      failed.push(id);
      catalog.emit(scheduleFailed, { schedule: name, error });
      recordFailure(context, id, describeError(error));
    }
  }
  // Schedules that just failed are left out, or they would be retried in a busy loop.
  const next = 'SELECT min(next_at) AS value FROM schedules WHERE id NOT IN (SELECT value FROM json_each(?))';
  return { ...report, nextAt: catalog.number(next, JSON.stringify(failed)) };
}
