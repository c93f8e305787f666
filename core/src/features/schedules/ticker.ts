import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError } from '../../contract/index.ts';
import { account } from './accounting.ts';
import type { ScheduleContext } from './context.ts';
import { REBOOT } from './cron/cron.ts';
import { selectSchedules } from './store.ts';

export interface TickReport {
  fired: number;
  missed: number;
  /** Schedules whose firing failed. They stay due. */
  errors: { schedule: string; message: string }[];
  /** When the next occurrence falls due. Null when none is ahead. */
  nextAt: number | null;
}

const IN_NEED = `
  SELECT id, name FROM schedules
  WHERE next_at <= :now OR accounted_at > :now OR (zone <> :zone AND settings ->> 'tz' IS NULL)
     OR (cron = '${REBOOT}' AND state = 'active' AND accounted_boot <> :boot)
  ORDER BY next_at, id`;

function noteFailure({ catalog }: ScheduleContext, id: number, message: string): void {
  try {
    catalog.transact(() => {
      catalog
        .sql('UPDATE schedules SET last_error = ?, error_count = error_count + 1 WHERE id = ?')
        .run(message, id);
      catalog.mark('schedules');
    });
  } catch {
    // The catalog takes no writes at all, and the report says so.
  }
}

/** Accounts for every schedule that is due, each in a transaction of its own. One that fails holds up no other. */
export async function tick(context: ScheduleContext, signal: AbortSignal): Promise<TickReport> {
  const { catalog, machine, presence } = context;
  const startedAt = context.now();
  const report: TickReport = { fired: 0, missed: 0, errors: [], nextAt: null };
  const inNeed = catalog
    .sql<{ id: number; name: string }>(IN_NEED)
    .all({ now: startedAt, zone: machine.zone(), boot: machine.boot().id });
  const failed: number[] = [];
  if (inNeed.length === 0) presence.touch();

  for (const [index, { id, name }] of inNeed.entries()) {
    if (index > 0) await nextTurn();
    if (signal.aborted) return report;
    try {
      presence.touch();
      // Read again under the write lock, since another ticker may have fired it.
      const [done] = catalog.transact(() =>
        selectSchedules(context, 'id = ?', id).map((row) => account(context, row)),
      );
      report.fired += done?.fired ?? 0;
      report.missed += done?.missed ?? 0;
    } catch (error) {
      report.errors.push({ schedule: name, message: describeError(error) });
      failed.push(id);
      noteFailure(context, id, describeError(error));
    }
  }
  // One that has just failed is left out, or its retries would spin.
  const next = 'SELECT min(next_at) AS value FROM schedules WHERE id NOT IN (SELECT value FROM json_each(?))';
  return { ...report, nextAt: catalog.number(next, JSON.stringify(failed)) };
}
