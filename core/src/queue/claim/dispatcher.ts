import { MAX_DURATION_MS, REMOTE_KINDS } from '../../contract/index.ts';
import { remoteStateOf, type QueueContext } from '../context.ts';
import type { ClaimTerms, Handlers } from '../handlers.ts';
import type { QueueRow } from '../queue-row.ts';
import { PriorityPicker, type PriorityOrder } from '../priority-picker.ts';
import type { Lane } from '../store/backlog.ts';
import { addHandovers, canRunOnWorker, countHandedOver } from '../store/handovers.ts';
import { listQueues } from '../store/queues.ts';
import { claim, type Claim } from './claims.ts';
import type { Consumer } from './consumer.ts';

export interface Assignment {
  claim: Claim;
  demand: Consumer;
  /** It has gone into the outbox, for a worker to run. */
  away: boolean;
}

/** A larger commit would hold the event loop. */
const HANDED_OVER_AT_ONCE = 500;

/** No lease in the catalog decides on a remote run. */
const AWAY: ReadonlyMap<string, ClaimTerms> = new Map(
  REMOTE_KINDS.map((kind) => [kind, { kept: true, leaseMs: MAX_DURATION_MS }]),
);

/** Shares the free slots of every queue among the demands, and claims a job for each. */
export class Dispatcher {
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #order: PriorityOrder;
  readonly #rotations = new Map<string, PriorityPicker>();
  #lastServed = '';

  constructor(context: QueueContext, handlers: Handlers, order: PriorityOrder) {
    this.#context = context;
    this.#handlers = handlers;
    this.#order = order;
  }

  /** Runs inside the caller's transaction. `taken` counts the slots in use by queue, and is added to. */
  fill(demands: Consumer[], taken: Map<string, number>, ownerId: number, now: number): Assignment[] {
    const assignments: Assignment[] = [];
    const queues = listQueues(this.#context);
    // Starting after the queue served last keeps a small budget from always going to the first queue.
    queues.push(...queues.splice(0, queues.findIndex(({ name }) => name === this.#lastServed) + 1));

    for (const demand of demands) {
      for (const queue of queues) {
        const { name, remote } = queue;
        const kinds = this.#handlers.byKind;
        const here = this.#claim(
          demand,
          queue,
          { free: queue.concurrency - (taken.get(name) ?? 0), kinds, ownerId },
          now,
        );
        if (here.length > 0) taken.set(name, (taken.get(name) ?? 0) + here.length);
        assignments.push(...here, ...(remote === null ? [] : this.#handOver(demand, queue, remote, now)));
      }
    }
    return assignments;
  }

  #handOver(demand: Consumer, queue: QueueRow, url: string, now: number): Assignment[] {
    const context = this.#context;
    const route = { queue: queue.name, url };
    if (remoteStateOf(context, route) !== 'up') return [];
    const free = Math.min(queue.ahead - countHandedOver(context, route), HANDED_OVER_AT_ONCE);
    const assignments = this.#claim(demand, queue, { free, kinds: AWAY, ownerId: null }, now);
    addHandovers(
      context,
      route,
      assignments.map((assignment) => assignment.claim.runId),
    );
    if (assignments.length === HANDED_OVER_AT_ONCE) context.onReady(now);
    return assignments;
  }

  #claim(
    demand: Consumer,
    queue: QueueRow,
    {
      free,
      kinds,
      ownerId,
    }: { free: number; kinds: ReadonlyMap<string, ClaimTerms>; ownerId: number | null },
    now: number,
  ): Assignment[] {
    const limit = Math.min(free, demand.claimLimit(now));
    const readyBy = limit > 0 ? demand.readyBy(queue, now) : null;
    if (readyBy === null) return [];

    const away = ownerId === null;
    const request = {
      queue: queue.name,
      limit,
      readyBy,
      ownerId,
      kinds,
      accepts: queue.remote === null ? undefined : (lane: Lane) => canRunOnWorker(lane) === away,
      picker: this.#picker(`${away} ${queue.name}`),
    };
    return claim(this.#context, request, now).map((claimed) => {
      this.#lastServed = queue.name;
      demand.started?.(queue, away);
      return { claim: claimed, demand, away };
    });
  }

  #picker(queue: string): PriorityPicker {
    const picker = this.#rotations.get(queue) ?? new PriorityPicker(this.#order);
    this.#rotations.set(queue, picker);
    return picker;
  }
}
