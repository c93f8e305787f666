import { listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { askPolicies, type QueueContext } from '../../queue/context.ts';
import type { Gate, Lock } from '../../queue/gate.ts';
import { explainQueueWait } from '../../queue/runtime/explain-wait.ts';
import { refreshLaneHeads } from '../../queue/store/lane-heads.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { servesQueues, type OwnerRuntime } from '../feature.ts';
import { subjectOfLock, type Hold, type Subject } from './subjects.ts';

function ofQueues(runtime: OwnerRuntime): Hold[] {
  const { context, stopping } = runtime;
  const isServing = servesQueues(runtime) && !stopping.aborted;
  return listQueues(context).map((queue) => {
    const reason = explainQueueWait(context, queue)?.reason ?? (queue.remote === null ? 'slot' : 'worker');
    // An engine that does not serve the queue reads no sensors, and would not run it in a lull either.
    const cause = !isServing && (reason === 'lull' || reason === 'power') ? 'engine' : reason;
    return { type: 'queue', name: queue.name, cause, detail: cause === 'lull' ? queue.maxWaitMs : null };
  });
}

// With a single max() among the aggregates, SQLite takes the bare columns from the row that has it.
const AWAITED_LOCKS = `
  SELECT name, scope, workflowId, max(isHeld) FROM (
    SELECT name, scope, workflow_id AS workflowId, 1 AS isHeld FROM locks
    UNION ALL SELECT name, 0, NULL, 2 FROM lock_survivors
    UNION ALL SELECT name, scope, NULL, 0 FROM lock_turns) AS taken
  WHERE EXISTS (SELECT 1 FROM lock_lanes WHERE name = taken.name AND scope = taken.scope)
  GROUP BY name, scope`;

const AWAITED_TURNS = `
  SELECT DISTINCT schedule FROM jobs AS started INDEXED BY jobs_by_state
  WHERE state IN ('running', 'delegated') AND schedule IS NOT NULL
    AND EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_by_schedule WHERE schedule = started.schedule AND state = 'pending')`;

const WAITING_BATCHES = 'SELECT name FROM batches WHERE pending > 0';
const WAITING_COPIES = `SELECT id FROM batch_trials CROSS JOIN jobs ON id = job_id WHERE state = 'pending'`;

function ofGates(context: QueueContext): Hold[] {
  const { catalog } = context;
  if (!refreshLaneHeads(context)) return [];
  const list = <Value>(source: string): Value[] => catalog.sql<Value>(source).pluck().all();
  const ifClosed = (subject: Subject, gate: Gate): Hold[] => {
    const wait = askPolicies(context, (policy) => policy.whyGateClosed?.(gate));
    return wait ? [{ ...subject, cause: wait.reason, detail: null }] : [];
  };
  return [
    ...catalog
      .sql<Lock>(AWAITED_LOCKS)
      .all()
      .map((lock): Hold => ({ ...subjectOfLock(lock), cause: 'lock', detail: lock.workflowId })),
    ...list<string>(AWAITED_TURNS).map((name): Hold => ({ type: 'turn', name, cause: 'turn', detail: null })),
    ...list<string>(WAITING_BATCHES).flatMap((batch) => ifClosed({ type: 'batch', name: batch }, { batch })),
    ...list<number>(WAITING_COPIES).flatMap((copy) => ifClosed({ type: 'copy', name: `${copy}` }, { copy })),
    ...listHungMounts().map((name): Hold => ({ type: 'mount', name, cause: 'mount', detail: null })),
  ];
}

/** What holds jobs at this moment, needs aside. Its cost does not grow with the number of jobs that wait. */
export function listHolds(runtime: OwnerRuntime): Hold[] {
  const { context, runner } = runtime;
  const pausedRuns = runner.runs.flatMap(({ claim, pausedFor }): Hold[] =>
    pausedFor ? [{ type: 'run', name: `${claim.runId}`, cause: pausedFor.reason, detail: null }] : [],
  );
  return [...ofQueues(runtime), ...ofGates(context), ...pausedRuns];
}
