import { formatCommand, LullError, type ScheduleSettings } from '../../contract/index.ts';
import { checkName } from '../../queue/store/queues.ts';
import { account } from './accounting.ts';
import type { ScheduleContext } from './context.ts';
import { calendarOf } from './cron/calendar.ts';
import { parseCron } from './cron/cron.ts';
import { mergeSettings, toJobColumns, type ScheduledJob } from './definition.ts';
import { setNextOccurrence } from './position.ts';
import { findSchedule, requireSchedule, saveSchedule, type ScheduleRow } from './store.ts';

export interface NewSchedule {
  name: string;
  cron: string;
  settings: ScheduleSettings;
  job: ScheduledJob;
  source?: string;
  /** An imported schedule arrives paused, since cron still runs it too. */
  importKey?: string;
}

const INSERT = `
  INSERT INTO schedules (name, cron, state, source, import_key, queue, settings, job, spec, summary, zone,
                         accounted_at, accounted_boot, timed_since, watched_since)
  VALUES (:name, :cron, 'paused', :source, :importKey, :queue, :settings, :job, :spec, :summary, :zone, :now, '', :now, :now)`;

/** Starts a schedule from now, so that it fires nothing and misses nothing of the time before. */
function activate(context: ScheduleContext, row: ScheduleRow): ScheduleRow {
  const now = context.now();
  const zone = row.settings.tz ?? context.machine.zone();
  calendarOf(row.cron, zone);
  const watchedSince = row.state === 'active' ? row.watchedSince : now;
  return setNextOccurrence(
    context,
    { ...row, state: 'active', zone, lastError: null, timedSince: now, watchedSince },
    now,
  );
}

export function addSchedule(context: ScheduleContext, given: NewSchedule): void {
  const { name, source = null, importKey = null } = given;
  checkName('schedule', name);
  const cron = parseCron(given.cron).text;
  const settings = mergeSettings({}, given.settings);
  context.catalog.transact(() => {
    if (findSchedule(context, name)) {
      const hint = `Pick another name, or change it with: ${formatCommand(['lull', 'schedule', 'edit', name])}`;
      throw new LullError('conflict', `There is already a schedule named "${name}".`, hint);
    }
    const columns = { name, cron, source, importKey, ...toJobColumns(context, name, given.job) };
    const zone = settings.tz ?? context.machine.zone();
    context.catalog
      .sql(INSERT)
      .run({ ...columns, settings: JSON.stringify(settings), zone, now: context.now() });
    const row = requireSchedule(context, name);
    saveSchedule(context, importKey === null ? activate(context, row) : row);
  });
}

export interface ScheduleChanges {
  cron?: string | undefined;
  settings: ScheduleSettings;
  job?: ScheduledJob | undefined;
}

/**
 * Only a new cron or zone moves the next time. What was overdue is first put in the ledger, unless the timing stays
 * and `keepsOverdue` is set: a declaration comes before the first tick, which is to catch up as usual.
 */
export function editSchedule(
  context: ScheduleContext,
  name: string,
  changes: ScheduleChanges,
  keepsOverdue = false,
): void {
  context.catalog.transact(() => {
    const stored = requireSchedule(context, name);
    const cron = changes.cron === undefined ? stored.cron : parseCron(changes.cron).text;
    const settings = mergeSettings(stored.settings, changes.settings);
    const retimed = cron !== stored.cron || settings.tz !== stored.settings.tz;

    const before = keepsOverdue && !retimed ? stored : account(context, stored, 'edited').schedule;
    const row = { ...before, cron, settings, ...(changes.job && toJobColumns(context, name, changes.job)) };
    if (!retimed) saveSchedule(context, row);
    else if (row.state === 'paused')
      saveSchedule(context, { ...row, zone: settings.tz ?? context.machine.zone() });
    else saveSchedule(context, activate(context, row));
  });
}

export function pauseSchedule(context: ScheduleContext, name: string): void {
  context.catalog.transact(() => {
    const { schedule } = account(context, requireSchedule(context, name), 'paused');
    saveSchedule(context, { ...schedule, state: 'paused', nextAt: null });
  });
}

export function resumeSchedule(context: ScheduleContext, name: string): void {
  context.catalog.transact(() => {
    const row = requireSchedule(context, name);
    if (row.state !== 'active') saveSchedule(context, activate(context, account(context, row).schedule));
  });
}

export function removeSchedule(context: ScheduleContext, name: string): void {
  const { catalog } = context;
  catalog.transact(() => {
    catalog.sql('DELETE FROM schedules WHERE id = ?').run(requireSchedule(context, name).id);
    catalog.mark('schedules');
    catalog.mark('missed');
  });
}
