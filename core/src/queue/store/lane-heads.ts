// Every distinct need, and every schedule whose jobs take turns, makes a lane, so there can be thousands. This index
// of the gated lanes lets a claim read them oldest first and stop early. It is a temporary table because the lanes that
// are set aside rest on this process's probes, and must neither outlive it nor cost a write to disk.
import type { Catalog } from '../../catalog/catalog.ts';
import type { LaneHead, QueueContext } from '../context.ts';
import type { Level } from '../priority-picker.ts';

/** Where a lane waits while claims skip it. The feature that sets it aside chooses the names and the clock. */
export interface SetAside {
  group: string;
  dueAt: number;
  /** `restoreLanes` finds it by this. */
  key: string;
}

/** A job that waits for another leaves its lane when it may go on, so no claim has to look at that lane. */
const isHeaded = (row: string): string => `${row}.gate <> '' AND NOT instr(${row}.gate, '"after":true')`;
const isGated = (row: string): string => `${row}.state = 'pending' AND ${isHeaded(row)}`;
const OLD_LANE = 'queue = old.queue AND kind = old.kind AND gate = old.gate AND priority = old.priority';
const FIRST_OF_OLD = `SELECT run_at, id FROM jobs WHERE state = 'pending' AND ${OLD_LANE} ORDER BY run_at, id LIMIT 1`;
const WAS_HEAD = `${OLD_LANE} AND job_id = old.id`;
const COLUMNS = 'queue, kind, gate, priority, run_at, job_id';

const REMOVE_OLD = `
  DELETE FROM lane_heads WHERE ${WAS_HEAD} AND NOT EXISTS (${FIRST_OF_OLD});
  UPDATE lane_heads SET (run_at, job_id) = (${FIRST_OF_OLD}) WHERE ${WAS_HEAD};`;

const ADD_NEW = `
  INSERT INTO lane_heads (${COLUMNS})
  SELECT new.queue, new.kind, new.gate, new.priority, new.run_at, new.id WHERE ${isGated('new')}
  ON CONFLICT DO UPDATE SET run_at = excluded.run_at, job_id = excluded.job_id
  WHERE (excluded.run_at, excluded.job_id) < (run_at, job_id);`;

const SCHEMA = `
  CREATE TEMP TABLE lane_heads (
    id          INTEGER PRIMARY KEY,
    queue       TEXT NOT NULL,
    kind        TEXT NOT NULL,
    gate        TEXT NOT NULL,
    priority    INTEGER NOT NULL,
    run_at      INTEGER NOT NULL,
    job_id      INTEGER NOT NULL,
    aside_group TEXT,
    aside_key   TEXT,
    due_at      REAL,
    UNIQUE (queue, kind, gate, priority)
  ) STRICT;
  CREATE INDEX lane_heads_in_line ON lane_heads (queue, priority, run_at, job_id) WHERE aside_group IS NULL;
  CREATE INDEX lane_heads_by_time ON lane_heads (queue, run_at);
  CREATE INDEX lane_heads_due ON lane_heads (queue, aside_group, due_at) WHERE aside_group IS NOT NULL;
  CREATE INDEX lane_heads_by_key ON lane_heads (aside_key) WHERE aside_key IS NOT NULL;

  CREATE TEMP TABLE lane_heads_version (data_version INTEGER) STRICT;
  INSERT INTO lane_heads_version VALUES (NULL);

  CREATE TEMP TRIGGER head_added AFTER INSERT ON main.jobs WHEN ${isGated('new')} BEGIN ${ADD_NEW} END;
  CREATE TEMP TRIGGER head_removed AFTER DELETE ON main.jobs WHEN ${isGated('old')} BEGIN ${REMOVE_OLD} END;
  CREATE TEMP TRIGGER head_moved AFTER UPDATE OF state, queue, kind, gate, priority, run_at ON main.jobs
  WHEN (${isGated('old')}) OR (${isGated('new')}) BEGIN ${REMOVE_OLD} ${ADD_NEW} END;`;

/** Call once for each connection, outside any transaction. */
export function trackLaneHeads(catalog: Catalog): void {
  catalog.db.exec(SCHEMA);
}

const ANY_GATED = `SELECT 1 AS value FROM jobs INDEXED BY jobs_gated WHERE state = 'pending' AND gate <> '' LIMIT 1`;

const REBUILD = `
  INSERT INTO lane_heads (${COLUMNS})
  SELECT lanes.queue, lanes.kind, lanes.gate, lanes.priority, run_at, jobs.id FROM lanes CROSS JOIN jobs ON jobs.id = (
    SELECT id FROM jobs AS first INDEXED BY jobs_ready
    WHERE state = 'pending' AND first.queue = lanes.queue AND first.kind = lanes.kind AND first.gate = lanes.gate
      AND first.priority = lanes.priority
    ORDER BY run_at, id LIMIT 1)
  WHERE ${isHeaded('lanes')}`;

/** Whether any lane has a gate. Call it before reading heads, since no trigger sees another connection's commits. */
export function refreshLaneHeads({ catalog }: QueueContext): boolean {
  if (catalog.number(ANY_GATED) === null) return false;
  const version = catalog.sql<number>('PRAGMA data_version').pluck().get();
  if (version !== catalog.number('SELECT data_version AS value FROM lane_heads_version')) {
    catalog.sql('DELETE FROM lane_heads').run();
    catalog.sql(REBUILD).run();
    catalog.sql('UPDATE lane_heads_version SET data_version = ?').run(version);
  }
  return true;
}

const HEAD = 'SELECT id, queue, kind, gate, priority, run_at AS runAt, job_id AS jobId FROM lane_heads';

export const NEXT_IN_LINE = `
  ${HEAD} INDEXED BY lane_heads_in_line
  WHERE aside_group IS NULL AND queue = +? AND priority = +? AND (run_at, job_id) > (+?, +?) AND run_at <= +?
  ORDER BY run_at, job_id LIMIT 1`;

/** The lanes that are not set aside and have a job that was ready by that time, oldest first. The caller may write. */
export function* headsInLine(
  { catalog }: QueueContext,
  queue: string,
  priority: Level,
  readyBy: number,
): Generator<LaneHead> {
  const next = catalog.sql<LaneHead>(NEXT_IN_LINE);
  for (
    let head = next.get(queue, priority, Number.MIN_SAFE_INTEGER, 0, readyBy);
    head;
    head = next.get(queue, priority, head.runAt, head.jobId, readyBy)
  )
    yield head;
}

/** All of a queue's gated lanes, oldest first. The caller must not write until the loop has ended. */
export function allHeads(context: QueueContext, queue: string): Iterable<LaneHead> {
  if (!refreshLaneHeads(context)) return [];
  const heads = `${HEAD} INDEXED BY lane_heads_by_time WHERE queue = +? ORDER BY run_at`;
  return context.catalog.sql<LaneHead>(heads).iterate(queue);
}

const LIKELIEST_FIRST = `
  ${HEAD} INDEXED BY lane_heads_in_line WHERE queue = :queue AND aside_group IS NULL AND run_at <= :now
  UNION ALL ${HEAD} INDEXED BY lane_heads_due WHERE queue = :queue AND aside_group IS NOT NULL AND run_at <= :now`;

/** Whether `test`, which must not write, accepts one of the queue's gated lanes that have a ready job. */
export function hasReadyHead(
  context: QueueContext,
  queue: string,
  now: number,
  test: (lane: LaneHead) => boolean,
): boolean {
  if (!refreshLaneHeads(context)) return false;
  for (const head of context.catalog.sql<LaneHead>(LIKELIEST_FIRST).iterate({ queue, now }))
    if (test(head)) return true;
  return false;
}

export function setLaneAside({ catalog }: QueueContext, { id }: LaneHead, aside: SetAside): void {
  catalog
    .sql('UPDATE lane_heads SET aside_group = :group, aside_key = :key, due_at = :dueAt WHERE id = :id')
    .run({ ...aside, id });
}

const RESTORE = 'UPDATE lane_heads SET aside_group = NULL, aside_key = NULL, due_at = NULL';

/** Puts the lanes that were set aside under this key back in line, or all of them with no key. */
export function restoreLanes({ catalog }: QueueContext, key?: string): void {
  if (key === undefined) catalog.sql(`${RESTORE} WHERE aside_key IS NOT NULL`).run();
  else catalog.sql(`${RESTORE} WHERE aside_key = ?`).run(key);
}

const FIRST_DUE = `
  FROM lane_heads INDEXED BY lane_heads_due WHERE queue = +? AND aside_group = +? AND aside_group IS NOT NULL
  ORDER BY due_at LIMIT 1`;

/** When the first of a queue's lanes in this group is due, or null if it has none. */
export function nextDueAt({ catalog }: QueueContext, queue: string, group: string): number | null {
  return catalog.number(`SELECT due_at AS value ${FIRST_DUE}`, queue, group);
}

/** Puts that lane back in line, and returns it. */
export function restoreFirstDue(
  { catalog }: QueueContext,
  queue: string,
  group: string,
): LaneHead | undefined {
  const restore = `${RESTORE} WHERE id = (SELECT id ${FIRST_DUE})
    RETURNING id, queue, kind, gate, priority, run_at AS runAt, job_id AS jobId`;
  return catalog.sql<LaneHead>(restore).get(queue, group);
}
