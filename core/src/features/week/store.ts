import type { Catalog } from '../../catalog/catalog.ts';
import { readSetting, writeSetting } from '../../catalog/settings.ts';
import { MACHINE_STATES, tryOr, type MachineState } from '../../contract/index.ts';
import { overlay, STEPS_PER_DAY, type Steps } from './steps.ts';

const NEXT_STEP = 'week next step';
const LETTERS: Record<MachineState, string> = {
  off: 'o',
  asleep: 'z',
  'in-use': 'u',
  idle: 'i',
  running: 'r',
};
const STATES = new Map(MACHINE_STATES.map((state) => [LETTERS[state], state]));
const UNRECORDED = '.';
/** Only a clock that keeps leaping to other dates makes this many. */
const MOST_DAYS = 120;

const dayOf = (step: number): number => Math.floor(step / STEPS_PER_DAY);

/** The first step that is still to be recorded. Null before the first has been. */
export function readNextStep(catalog: Catalog): number | null {
  return (readSetting(catalog, NEXT_STEP) as number | undefined) ?? null;
}

export function writeNextStep(catalog: Catalog, step: number): void {
  writeSetting(catalog, NEXT_STEP, step);
}

/** The stored steps from `first` up to `end`. */
export function readSteps(catalog: Catalog, first: number, end: number): Steps {
  const rows = catalog.sql<[number, string]>('SELECT day, steps FROM week_days WHERE day BETWEEN ? AND ?');
  const days = new Map(rows.raw().all(dayOf(first), dayOf(end - 1)));
  const states = Array.from({ length: end - first }, (_, index) => {
    const day = dayOf(first + index);
    return STATES.get(days.get(day)?.[first + index - day * STEPS_PER_DAY] ?? UNRECORDED) ?? null;
  });
  return { first, states };
}

/** SQLite otherwise leaves what was deleted or moved in the file, where erasing could not reach it. */
function changeRecord(catalog: Catalog, change: () => void): void {
  catalog.transact(() => {
    const before = Number(catalog.db.pragma('secure_delete', { simple: true }));
    catalog.db.pragma('secure_delete = 1');
    try {
      change();
    } finally {
      catalog.db.pragma(`secure_delete = ${before}`);
    }
    catalog.mark('week');
  });
}

export function addSteps(catalog: Catalog, added: Steps): void {
  const lastDay = dayOf(added.first + added.states.length - 1);
  const save = 'INSERT INTO week_days VALUES (?, ?) ON CONFLICT DO UPDATE SET steps = excluded.steps';
  const trim = `
    DELETE FROM week_days WHERE day IN (SELECT day FROM week_days ORDER BY abs(day - ?) LIMIT -1 OFFSET ?)`;
  changeRecord(catalog, () => {
    for (let day = dayOf(added.first); day <= lastDay; day += 1) {
      const { states } = overlay(readSteps(catalog, day * STEPS_PER_DAY, (day + 1) * STEPS_PER_DAY), added);
      catalog.sql(save).run(day, states.map((state) => (state ? LETTERS[state] : UNRECORDED)).join(''));
    }
    catalog.sql(trim).run(lastDay, MOST_DAYS);
  });
}

/** Removes the days that have ended before this step. */
export function removeDaysBefore(catalog: Catalog, step: number): void {
  if ((catalog.number('SELECT min(day) AS value FROM week_days') ?? Infinity) >= dayOf(step)) return;
  changeRecord(catalog, () => catalog.sql('DELETE FROM week_days WHERE day < ?').run(dayOf(step)));
}

/** Call inside a transaction. */
export function removeAllDays(catalog: Catalog): void {
  changeRecord(catalog, () => catalog.sql('DELETE FROM week_days').run());
  // The write-ahead log holds earlier copies. If it cannot be emptied now, it is overwritten in time.
  catalog.afterCommit(() => tryOr(() => catalog.db.pragma('wal_checkpoint(TRUNCATE)'), null));
}
