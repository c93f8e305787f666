import type { Catalog } from '../../../src/catalog/catalog.ts';
import { openCatalog } from '../../../src/catalog/open.ts';
import type { JobState, RunOutcome } from '../../../src/contract/index.ts';
import { SHOWN_STATE } from '../../../src/queue/job-state.ts';

export interface SeenJob {
  id: number;
  kind: string;
  queue: string;
  state: JobState;
  runAt: number;
  finishedAt: number | null;
  schedule: string | null;
  scheduledFor: number | null;
  workflowId: number | null;
  key: string | null;
}

export interface WaitingJob {
  id: number;
  state: string;
  queue: string;
  runAt: number;
  isStep: number;
  isOfBatch: number;
  isBatchPaused: number;
  payload: string;
}

export interface SeenRun {
  id: number;
  jobId: number;
  outcome: RunOutcome | null;
}

export interface SeenEvent {
  id: number;
  workflowId: number;
  name: string;
  type: string;
  subject: string | null;
  data: string;
}

export interface SeenSwept {
  id: number;
  recoveryId: number;
  workflowId: number;
  fate: string;
}

export interface SeenSchedule {
  name: string;
  /** Changes whenever an engine has accounted for it. */
  position: string;
}

export interface SeenRange {
  id: number;
  first: number;
  last: number;
  count: number;
  madeUp: number;
}

const JOBS = `
  SELECT id, kind, queue, ${SHOWN_STATE} AS state, run_at AS runAt, finished_at AS finishedAt, schedule, scheduled_for AS scheduledFor,
         workflow_id AS workflowId, dedup_key AS key FROM jobs`;

const EVENTS = `
  SELECT workflow_events.id, workflow_id AS workflowId, name, type, subject, data
  FROM workflow_events JOIN workflows ON workflows.id = workflow_id WHERE workflow_events.id > ? ORDER BY 1`;

const POSITION = `concat_ws(' ', accounted_at, next_at, zone)`;

const FINGERPRINTS = `
  SELECT (SELECT concat(max(id)) FROM jobs) || ' ' ||
         (SELECT concat(group_concat(concat(id, state, run_at, queue))) FROM jobs WHERE finished_at IS NULL) AS jobs,
         (SELECT concat(group_concat(id)) FROM runs WHERE ended_at IS NULL) AS runs,
         (SELECT concat(max(id)) FROM workflow_events) || ' ' || (SELECT concat(max(id)) FROM swept_timers) AS workflows,
         (SELECT concat(group_concat(${POSITION})) FROM schedules) AS schedules`;

const ABANDONED_LOCKS = `
  SELECT name FROM locks
  WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = locks.run_id AND ended_at IS NULL)
    AND NOT EXISTS (SELECT 1 FROM workflows WHERE id = locks.workflow_id AND finished_at IS NULL)
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.workflow_id = locks.workflow_id AND state = 'running')`;

export type Fingerprints = Record<'jobs' | 'runs' | 'workflows' | 'schedules', string>;

/** Reads what has been committed, over a connection of its own. All of the simulation's SQL is here. */
export class Observer {
  readonly catalog: Catalog;

  constructor(home: string) {
    this.catalog = openCatalog(home, { synchronous: 'normal' });
  }

  /** A cheap summary of each group of tables, to detect which ones a commit changed. */
  fingerprints(): Fingerprints {
    return this.catalog.sql<Fingerprints>(FINGERPRINTS).get() as Fingerprints;
  }

  /** Returns the unfinished jobs, those after `afterId`, and those in `among`. */
  jobs(afterId: number, among: number[]): SeenJob[] {
    const wanted = 'id > ? OR finished_at IS NULL OR id IN (SELECT value FROM json_each(?))';
    return this.#all(`${JOBS} WHERE ${wanted} ORDER BY id`, afterId, JSON.stringify(among));
  }

  jobCount(): number {
    return this.catalog.number('SELECT count(*) AS value FROM jobs') ?? 0;
  }

  payload(jobId: number): string {
    return this.catalog.sql<string>('SELECT payload FROM jobs WHERE id = ?').pluck().get(jobId) ?? '';
  }

  /** Returns the open runs, and those in `among`. */
  runs(among: number[]): SeenRun[] {
    const wanted = 'ended_at IS NULL OR id IN (SELECT value FROM json_each(?))';
    return this.#all(
      `SELECT id, job_id AS jobId, outcome FROM runs WHERE ${wanted} ORDER BY id`,
      JSON.stringify(among),
    );
  }

  events(afterId: number): SeenEvent[] {
    return this.#all(EVENTS, afterId);
  }

  swept(afterId: number): SeenSwept[] {
    const columns = 'id, recovery_id AS recoveryId, workflow_id AS workflowId, fate';
    return this.#all(`SELECT ${columns} FROM swept_timers WHERE id > ? ORDER BY id`, afterId);
  }

  recoveries(): { id: number; timers: string | null }[] {
    return this.#all('SELECT id, timers FROM recoveries');
  }

  schedules(): SeenSchedule[] {
    return this.#all(`SELECT name, ${POSITION} AS position FROM schedules`);
  }

  ledger(name: string): { counted: number | null; ranges: SeenRange[] } {
    const ranges = `
      SELECT id, first, last, count, made_up AS madeUp FROM misses
      WHERE schedule_id = (SELECT id FROM schedules WHERE name = ?) ORDER BY first`;
    return {
      counted: this.catalog.number('SELECT fired + missed AS value FROM schedules WHERE name = ?', name),
      ranges: this.#all(ranges, name),
    };
  }

  abandonedLocks(): string[] {
    return this.catalog.sql<string>(ABANDONED_LOCKS).pluck().all();
  }

  /** Every job that has not ended. */
  waitingJobs(): WaitingJob[] {
    return this.#all(`
      SELECT id, state, queue, run_at AS runAt, workflow_id IS NOT NULL AS isStep, instr(payload, '"file":') > 0 AS isOfBatch,
             EXISTS (SELECT 1 FROM batches WHERE name = jobs.batch AND state = 'paused') AS isBatchPaused, payload
      FROM jobs WHERE finished_at IS NULL`);
  }

  fullQueues(): string[] {
    const full = `
      SELECT name FROM queues WHERE concurrency <= (SELECT count(*) FROM jobs WHERE queue = queues.name AND state = 'running')`;
    return this.catalog.sql<string>(full).pluck().all();
  }

  heldLocks(): string[] {
    return this.catalog.sql<string>('SELECT name FROM locks').pluck().all();
  }

  slots(queue: string): number {
    return this.catalog.number('SELECT concurrency AS value FROM queues WHERE name = ?', queue) ?? 0;
  }

  /** Whether the job is due in that queue, and its gate holds nothing but its place. */
  waitsOnlyForSlot(jobId: number, queue: string, now: number): boolean {
    const waits = `
      SELECT 1 AS value FROM jobs WHERE id = ? AND queue = ? AND state = 'pending' AND run_at <= ?
        AND (gate = '' OR json_remove(gate, '$.front', '$.forced') = '{}')`;
    return this.catalog.number(waits, jobId, queue, now) !== null;
  }

  lastNoticeId(): number {
    return this.catalog.number('SELECT max(id) AS value FROM notices') ?? 0;
  }

  /** The number of rows that were written over this connection. */
  ownChanges(): number {
    return this.catalog.number('SELECT total_changes() AS value') ?? 0;
  }

  pausedQueues(): string[] {
    return this.#all<{ name: string }>('SELECT name FROM queues WHERE paused').map(({ name }) => name);
  }

  close(): void {
    this.catalog.close();
  }

  #all<Row>(source: string, ...parameters: unknown[]): Row[] {
    return this.catalog.sql<Row>(source).all(...parameters);
  }
}
