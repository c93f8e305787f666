import { isDeepStrictEqual } from 'node:util';
import { LullError, scheduleSettings, type ScheduleSettings } from '../../contract/index.ts';
import type { ScheduleContext } from './context.ts';
import { addSchedule, editSchedule, removeSchedule, type NewSchedule } from './editing.ts';
import { checkLinks, checkNotFollowed } from './links.ts';
import { undoUndeclaredRenames } from './rename.ts';
import { findSchedule, selectSchedules } from './store.ts';

/** The names of the schedules that a declaration changed. */
export interface Reconciled {
  added: string[];
  updated: string[];
  removed: string[];
  /** Not applied: a schedule made by hand or by another source has the name. */
  conflicts: string[];
  /** Whose schedules were made to match. Every program that gives this source shares them. */
  source: string;
  warnings: string[];
}

type Outcome = 'added' | 'updated' | 'conflicts';

const DEFAULT_SOURCE = 'code';

/** A setting that the declaration no longer has goes back to its default. */
function withNullDefaults(settings: ScheduleSettings): ScheduleSettings {
  return Object.fromEntries(scheduleSettings.keyof().options.map((key) => [key, settings[key] ?? null]));
}

/** Returns the names of the schedules that were removed. */
function removeUndeclared(context: ScheduleContext, source: string, declared: string[]): string[] {
  const kept = new Set(declared);
  const removed = selectSchedules(context, 'source = ?', source)
    .map(({ name }) => name)
    .filter((name) => !kept.has(name));
  for (const name of removed) removeSchedule(context, name);
  return removed;
}

/** Adds or updates one schedule of a source, inside the caller's transaction. `outcome` is null if nothing changed. */
export function declareSchedule(
  context: ScheduleContext,
  source: string | null,
  schedule: NewSchedule,
): { outcome: Outcome | null; updatedJobs: number } {
  const { name, settings } = schedule;
  const before = findSchedule(context, name);
  if (!before) {
    addSchedule(context, { ...schedule, source: source ?? undefined });
    return { outcome: 'added', updatedJobs: 0 };
  }
  if (before.source !== source) return { outcome: 'conflicts', updatedJobs: 0 };
  const changes = { ...schedule, settings: { ...settings, ...withNullDefaults(settings) } };
  const updatedJobs = editSchedule(context, name, changes);
  return { outcome: isDeepStrictEqual(before, findSchedule(context, name)) ? null : 'updated', updatedJobs };
}

const mayBeAnothers = (name: string): string =>
  `Schedule "${name}" was removed with its ledger, because it was declared under the default source "${DEFAULT_SOURCE}" and is not in this list. If several programs use this data folder, give each its own source: declare(schedules, 'my-program')`;

/** Makes the schedules of one source match its declarations, all or nothing. */
export function reconcile(
  context: ScheduleContext,
  given: string | undefined,
  declared: NewSchedule[],
): Reconciled {
  const source = given ?? DEFAULT_SOURCE;
  const names = declared.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined)
    throw new LullError('invalid', `The schedule "${twice}" is declared twice.`, 'Rename one.');

  return context.catalog.transact(() => {
    const undone = undoUndeclaredRenames(context, source, names);
    const removed = removeUndeclared(context, source, names);
    const warnings = [...undone, ...(given === undefined ? removed.map(mayBeAnothers) : [])];
    const result: Reconciled = { added: [], updated: [], removed, conflicts: [], source, warnings };
    for (const schedule of declared) {
      const { outcome } = declareSchedule(context, source, schedule);
      if (outcome) result[outcome].push(schedule.name);
    }
    // Only now, so that the order of the declarations does not matter.
    for (const name of removed) checkNotFollowed(context, name);
    for (const row of selectSchedules(context, 'source = ?', source)) checkLinks(context, row.name, row);
    return result;
  });
}
