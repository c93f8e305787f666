import { DAY } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { dropUnusedPasswords, type Route } from '../../queue/store/handovers.ts';
import type { Message } from './messages.ts';

const VALID_FOR_MS = 7 * DAY;

/** An open run that is with the workers, or on its way there. */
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
  /** Its queue, batch or workflow has been paused, or its queue has left this Redis. */
  unwanted: number;
}

const OPEN = `
  SELECT handovers.run_id AS runId, job_id AS jobId, jobs.name, token, epoch, worker, started_at AS startedAt, cancelling,
         fail_on_crash AS failOnCrash,
         NOT EXISTS (SELECT 1 FROM queues WHERE name = handovers.queue AND remote = url AND NOT paused)
           OR EXISTS (SELECT 1 FROM batches WHERE name = batch AND state = 'paused')
           OR EXISTS (SELECT 1 FROM workflows WHERE workflows.id = jobs.workflow_id AND state = 'paused') AS unwanted
  FROM handovers CROSS JOIN runs ON runs.id = handovers.run_id CROSS JOIN jobs ON jobs.id = job_id
  WHERE handovers.queue = :queue AND url = :url AND ended = 0`;

const JOB = `
  SELECT id AS jobId, kind, attempts AS attempt, payload, carry, run_at AS readyAt, schedule,
         scheduled_for AS scheduledFor, workflow_id AS workflowId, priority
  FROM jobs WHERE id = ?`;

/** One route's rows of the outbox. */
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
    return this.#context.catalog.sql<Handover>(page).all({ ...this.#route, runId, limit });
  }

  /** Undefined unless the token is that of an open run. */
  find(token: string): Handover | undefined {
    const one = `${OPEN} AND handovers.run_id = :runId AND token = :token`;
    return this.#context.catalog.sql<Handover>(one).get({ ...this.#route, runId: runIdOf(token), token });
  }

  /** Also while its run has ended and Redis has yet to be tidied. */
  knows(token: string): boolean {
    const known = 'SELECT 1 AS value FROM handovers WHERE run_id = ? AND token = ?';
    return this.#context.catalog.number(known, runIdOf(token), token) !== null;
  }

  cancelled(limit: number): Handover[] {
    const some = `${OPEN} AND handovers.run_id IN (SELECT id FROM runs WHERE cancelling = 1 AND ended_at IS NULL) LIMIT :limit`;
    return this.#context.catalog.sql<Handover>(some).all({ ...this.#route, limit });
  }

  ended(limit: number): string[] {
    const some = 'SELECT token FROM handovers WHERE queue = :queue AND url = :url AND ended = 1 LIMIT :limit';
    return this.#context.catalog
      .sql<{ token: string }>(some)
      .all({ ...this.#route, limit })
      .map(({ token }) => token);
  }

  toJob({ jobId, token }: Handover): { job: Message<'job'>; priority: number } {
    const { catalog, now, workflows } = this.#context;
    const row = catalog
      .sql<Omit<Message<'job'>, 'token' | 'expiresAt' | 'results'> & { priority: number }>(JOB)
      .get(jobId);
    if (!row) throw new Error(`Job ${jobId} has an open run, and is not in the catalog.`);
    const { priority, ...job } = row;
    const results = job.workflowId === null ? [] : [...workflows.results(job.workflowId)];
    return { job: { ...job, token, results, expiresAt: now() + VALID_FOR_MS }, priority };
  }

  /** Written before they are sent, so that a job is never in Redis while the catalog says that it cannot be. */
  markSent(handovers: Handover[], epoch: string): void {
    const { catalog } = this.#context;
    const unmarked = handovers.filter((handover) => handover.epoch !== epoch);
    if (unmarked.length === 0) return;
    const mark = catalog.sql('UPDATE handovers SET epoch = ? WHERE run_id = ?');
    catalog.transact(() => unmarked.forEach(({ runId }) => mark.run(epoch, runId)));
  }

  /** Call in a transaction. A worker's clock may be wrong, so its time is kept within what is possible. */
  markStarted({ runId, startedAt: handedOverAt }: Handover, worker: string, startedAt: number): number {
    const { catalog, now } = this.#context;
    const at = Math.max(handedOverAt, Math.min(startedAt, now()));
    catalog.sql('UPDATE runs SET worker = ?, started_at = ? WHERE id = ?').run(worker, at, runId);
    catalog.mark('jobs');
    return at;
  }

  /** Call in the transaction that settles the run. */
  markEnded({ runId }: Handover): void {
    this.#context.catalog.sql('UPDATE handovers SET ended = 1 WHERE run_id = ?').run(runId);
  }

  remove(tokens: string[]): void {
    const { catalog } = this.#context;
    const remove = catalog.sql('DELETE FROM handovers WHERE run_id = ?');
    catalog.transact(() => {
      for (const token of tokens) remove.run(runIdOf(token));
      dropUnusedPasswords(this.#context);
    });
  }
}

function runIdOf(token: string): number {
  return Number(token.split('-')[1]) || 0;
}
