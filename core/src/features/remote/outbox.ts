import { askPolicies, stepResultsOf, type QueueContext, type Route } from '../../queue/context.ts';
import { decodeGate, neededPathsOf } from '../../queue/gate.ts';
import { isPaused } from '../../queue/store/gates.ts';
import { markHandoversSent, markRunOnWorker, removeHandovers } from '../../queue/store/handovers.ts';
import { VALID_FOR_MS, type Message } from './messages.ts';

/** An open run that has been sent to Redis, or is waiting to be sent. */
export interface Handover {
  runId: number;
  jobId: number;
  name: string;
  token: string;
  epoch: string | null;
  worker: string | null;
  startedAt: number;
  cancelling: number;
  failOnCrash: number;
  /** It or its queue, batch or workflow is paused, its queue is outside its hours or no longer uses this Redis, or its definition has changed. */
  unwanted: boolean;
}

type HandoverRow = Omit<Handover, 'unwanted'> & {
  gate: string;
  isRouted: number;
  isQueuePaused: number | null;
  outdated: number;
};

const OPEN = `
  SELECT handovers.run_id AS runId, job_id AS jobId, jobs.name, token, epoch, worker, started_at AS startedAt, cancelling,
         fail_on_crash AS failOnCrash, outdated,
         gate, EXISTS (SELECT 1 FROM queues WHERE name = handovers.queue AND remote = url) AS isRouted,
         (SELECT paused FROM queues WHERE name = handovers.queue) AS isQueuePaused
  FROM handovers CROSS JOIN runs ON runs.id = handovers.run_id CROSS JOIN jobs ON jobs.id = job_id
  WHERE handovers.queue = :queue AND url = :url AND ended = 0`;

const JOB = `
  SELECT id AS jobId, kind, attempts AS attempt, payload, carry, run_at AS readyAt, schedule,
         scheduled_for AS scheduledFor, workflow_id AS workflowId, priority, gate
  FROM jobs WHERE id = ?`;

/** One route's handed-over runs, as the catalog records them. */
export class Outbox {
  readonly #context: QueueContext;
  readonly #route: Route;

  constructor(context: QueueContext, { queue, url }: Route) {
    this.#context = context;
    this.#route = { queue, url };
  }

  /** Oldest first. */
  after(runId: number, limit: number): Handover[] {
    const page = `${OPEN} AND handovers.run_id > :runId ORDER BY handovers.run_id LIMIT :limit`;
    return this.#select(page, { runId, limit });
  }

  /** Undefined unless the token is that of an open run. */
  find(token: string): Handover | undefined {
    const one = `${OPEN} AND handovers.run_id = :runId AND token = :token`;
    return this.#select(one, { runId: runIdOf(token), token })[0];
  }

  /** Also true for a run that has ended, until its keys have been deleted from Redis. */
  knows(token: string): boolean {
    const known = 'SELECT 1 AS value FROM handovers WHERE run_id = ? AND token = ?';
    return this.#context.catalog.number(known, runIdOf(token), token) !== null;
  }

  /** The runs that were cancelled, or whose definition changed before a worker started them. */
  cancelled(limit: number): Handover[] {
    const some = `${OPEN} AND handovers.run_id IN (SELECT id FROM runs WHERE (cancelling = 1 OR (outdated = 1 AND worker IS NULL)) AND ended_at IS NULL) LIMIT :limit`;
    return this.#select(some, { limit });
  }

  ended(limit: number): string[] {
    const some = 'SELECT token FROM handovers WHERE queue = :queue AND url = :url AND ended = 1 LIMIT :limit';
    return this.#context.catalog
      .sql<string>(some)
      .pluck()
      .all({ ...this.#route, limit });
  }

  toJob({ jobId, token }: Handover): { job: Message<'job'>; priority: number } {
    const { catalog, now } = this.#context;
    const row = catalog
      .sql<Omit<Message<'job'>, 'token' | 'expiresAt' | 'results'> & { priority: number; gate: string }>(JOB)
      .get(jobId);
    if (!row) throw new Error(`Job ${jobId} has an open run, and is not in the catalog.`);
    const { priority, gate, ...job } = row;
    const neededPaths = neededPathsOf(gate);
    const results = job.workflowId === null ? [] : [...stepResultsOf(this.#context, job.workflowId)];
    return {
      job: { ...job, token, results, neededPaths, expiresAt: now() + VALID_FOR_MS },
      // Workers know only priorities.
      priority: decodeGate(gate).front === undefined ? priority : 0,
    };
  }

  /** Call before sending them, so that a job is never in Redis while the catalog says that it was not sent. */
  markSent(handovers: Handover[], epoch: string): void {
    const runIds = handovers.filter((handover) => handover.epoch !== epoch).map(({ runId }) => runId);
    markHandoversSent(this.#context, runIds, epoch);
  }

  /** Call in a transaction. A worker's clock may be wrong, so the start is clamped between the handover and now. */
  markStarted({ runId, startedAt: handedOverAt }: Handover, worker: string, startedAt: number): void {
    const at = Math.max(handedOverAt, Math.min(startedAt, this.#context.now()));
    markRunOnWorker(this.#context, runId, worker, at);
  }

  remove(tokens: string[]): void {
    removeHandovers(this.#context, tokens.map(runIdOf));
  }

  #select(query: string, parameters: object): Handover[] {
    const { queue } = this.#route;
    const isClosed =
      askPolicies(this.#context, (policy) => policy.isOutsideHours?.(queue)) === true &&
      !askPolicies(this.#context, (policy) => policy.isDrained?.(queue));
    return this.#context.catalog
      .sql<HandoverRow>(query)
      .all({ ...this.#route, ...parameters })
      .map(({ gate, isRouted, isQueuePaused, outdated, ...row }) => ({
        ...row,
        unwanted:
          !isRouted ||
          ((isQueuePaused === 1 || isClosed) && !decodeGate(gate).forced) ||
          outdated === 1 ||
          isPaused(this.#context, gate),
      }));
  }
}

function runIdOf(token: string): number {
  return Number(token.split('-')[1]) || 0;
}
