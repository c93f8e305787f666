import { isDeepStrictEqual } from 'node:util';
import { LullError, scheduleSettings, type ScheduleSettings } from '../../contract/index.ts';
import type { ScheduleContext } from './context.ts';
import { addSchedule, editSchedule, removeSchedule, type NewSchedule } from './editing.ts';
import { findSchedule, selectSchedules } from './store.ts';

/** The names of the schedules that a declaration changed. */
export interface Reconciled {
  added: string[];
  updated: string[];
  removed: string[];
  /** Not applied: a schedule made by hand or by another source has the name. */
  conflicts: string[];
}

/** A setting that the declaration no longer has goes back to its default. */
function withNullDefaults(settings: ScheduleSettings): ScheduleSettings {
  return Object.fromEntries(scheduleSettings.keyof().options.map((key) => [key, settings[key] ?? null]));
}

export function removeUndeclared(context: ScheduleContext, source: string, declared: string[]): string[] {
  const stored = selectSchedules(context, 'source = ?', source).map(({ name }) => name);
  const removed = stored.filter((name) => !declared.includes(name));
  for (const name of removed) removeSchedule(context, name);
  return removed;
}

/** Adds or updates one schedule of a source, inside the caller's transaction. Returns null if nothing changed. */
export function declareSchedule(
  context: ScheduleContext,
  source: string,
  schedule: NewSchedule,
): keyof Reconciled | null {
  const { name, settings } = schedule;
  const before = findSchedule(context, name);
  if (!before) {
    addSchedule(context, { ...schedule, source });
    return 'added';
  }
  if (before.source !== source) return 'conflicts';
  const changes = { ...schedule, settings: { ...settings, ...withNullDefaults(settings) } };
  editSchedule(context, name, changes, true);
  return isDeepStrictEqual(before, findSchedule(context, name)) ? null : 'updated';
}

/** Makes the schedules of one source match its declarations, all or nothing. */
export function reconcile(context: ScheduleContext, source: string, declared: NewSchedule[]): Reconciled {
  const names = declared.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined)
    throw new LullError('invalid', `The schedule "${twice}" is declared twice.`, 'Rename one.');

  return context.catalog.transact(() => {
    const removed = removeUndeclared(context, source, names);
    const result: Reconciled = { added: [], updated: [], removed, conflicts: [] };
    for (const schedule of declared) {
      const outcome = declareSchedule(context, source, schedule);
      if (outcome) result[outcome].push(schedule.name);
    }
    return result;
  });
}
