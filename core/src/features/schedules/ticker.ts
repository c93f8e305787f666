import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError, LullError, tryOr } from '../../contract/index.ts';
import { account, dueAt } from './accounting.ts';
import type { ScheduleContext } from './context.ts';
import { scheduleFailed } from './events.ts';
import { selectSchedules } from './store.ts';
import { followZoneRules } from './zone-rules.ts';

export interface TickReport {
  fired: number;
  missed: number;
  /** Schedules whose firing failed. They stay due. */
  errors: { schedule: string; message: string }[];
  /** When the next occurrence is due. Null when none is ahead. */
  nextAt: number | null;
}

const IN_MACHINE_ZONE = `schedules INDEXED BY schedules_in_machine_zone WHERE settings ->> 'tz' IS NULL`;
const ACTIVE = `schedules INDEXED BY schedules_by_next WHERE state = 'active'`;

// Each part is an index range, or every firing would cost a scan of all schedules.
// An active schedule with no next time waits for an event, and only its timing can tell whether that has happened.
const CANDIDATES = `
  SELECT id, name, max(certain) AS certain FROM (
    SELECT id, name, next_at, 1 AS certain FROM ${ACTIVE} AND next_at <= :now
    UNION ALL SELECT id, name, next_at, 1 FROM schedules INDEXED BY schedules_by_accounting WHERE accounted_at > :now
    UNION ALL SELECT id, name, next_at, 1 FROM ${IN_MACHINE_ZONE} AND zone < :zone
    UNION ALL SELECT id, name, next_at, 1 FROM ${IN_MACHINE_ZONE} AND zone > :zone
    UNION ALL SELECT id, name, next_at, 0 FROM ${ACTIVE} AND next_at IS NULL)
  GROUP BY id ORDER BY next_at, id`;

// Schedules that just failed are left out, or they would be retried in a busy loop.
const NEXT_DUE = `
  SELECT next_at AS value FROM ${ACTIVE} AND next_at IS NOT NULL AND id NOT IN (SELECT value FROM json_each(?))
  ORDER BY next_at LIMIT 1`;

function listToAccount(context: ScheduleContext): { id: number; name: string }[] {
  const now = context.now();
  const isDue = (id: number): boolean =>
    selectSchedules(context, 'id = ?', id).some((row) => dueAt(context, row, now) !== null);
  return context.catalog
    .sql<{ id: number; name: string; certain: number }>(CANDIDATES)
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
  // If the catalog accepts no writes, the next tick tries again.
  tryOr(() => followZoneRules(context), undefined);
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
  return { ...report, nextAt: catalog.number(NEXT_DUE, JSON.stringify(failed)) };
}
