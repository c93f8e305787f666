import { isDeepStrictEqual } from 'node:util';
import { LullError, scheduleSettings, type ScheduleSettings } from '../contract/index.ts';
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
function whole(settings: ScheduleSettings): ScheduleSettings {
  return Object.fromEntries(scheduleSettings.keyof().options.map((key) => [key, settings[key] ?? null]));
}

/** Makes the schedules of one source match its declarations, all or nothing. */
export function reconcile(context: ScheduleContext, source: string, declared: NewSchedule[]): Reconciled {
  const names = declared.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined)
    throw new LullError('invalid', `The schedule "${twice}" is declared twice.`, 'Rename one.');

  return context.catalog.transact(() => {
    const result: Reconciled = { added: [], updated: [], removed: [], conflicts: [] };
    for (const { name } of selectSchedules(context, 'source = ?', source)) {
      if (names.includes(name)) continue;
      removeSchedule(context, name);
      result.removed.push(name);
    }
    for (const schedule of declared) {
      const { name } = schedule;
      const before = findSchedule(context, name);
      if (!before) {
        addSchedule(context, { ...schedule, source });
        result.added.push(name);
      } else if (before.source === source) {
        editSchedule(
          context,
          name,
          { ...schedule, settings: { ...schedule.settings, ...whole(schedule.settings) } },
          true,
        );
        if (!isDeepStrictEqual(before, findSchedule(context, name))) result.updated.push(name);
      } else result.conflicts.push(name);
    }
    return result;
  });
}
