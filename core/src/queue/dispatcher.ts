import { claim, type Claim } from './claims.ts';
import type { QueueContext } from './context.ts';
import type { Demand } from './demand.ts';
import type { Handlers } from './handlers.ts';
import { listQueues } from './queues.ts';
import { Rotation, type PriorityOrder } from './rotation.ts';

export interface Assignment {
  claim: Claim;
  demand: Demand;
}

/** Shares the free slots of every queue among the demands, and claims a job for each. */
export class Dispatcher {
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #order: PriorityOrder;
  readonly #rotations = new Map<string, Rotation>();
  #lastServed = '';

  constructor(context: QueueContext, handlers: Handlers, order: PriorityOrder) {
    this.#context = context;
    this.#handlers = handlers;
    this.#order = order;
  }

  /** Runs inside the caller's transaction. `taken` counts the slots in use by queue, and is added to. */
  fill(demands: Demand[], taken: Map<string, number>, ownerId: number, now: number): Assignment[] {
    const assignments: Assignment[] = [];
    const queues = listQueues(this.#context);
    // Starting after the queue served last keeps a small budget from always going to the first queue.
    queues.push(...queues.splice(0, queues.findIndex(({ name }) => name === this.#lastServed) + 1));

    for (const demand of demands) {
      for (const queue of queues) {
        const { name } = queue;
        const limit = Math.min(queue.concurrency - (taken.get(name) ?? 0), demand.allowance(now));
        const readyBy = limit > 0 ? demand.readyBy(queue, now) : null;
        if (readyBy === null) continue;

        const request = {
          queue: name,
          limit,
          readyBy,
          ownerId,
          kinds: this.#handlers.byKind,
          rotation: this.#rotation(name),
        };
        for (const claimed of claim(this.#context, request, now)) {
          taken.set(name, (taken.get(name) ?? 0) + 1);
          this.#lastServed = name;
          demand.started?.(queue);
          assignments.push({ claim: claimed, demand });
        }
      }
    }
    return assignments;
  }

  #rotation(queue: string): Rotation {
    const rotation = this.#rotations.get(queue) ?? new Rotation(this.#order);
    this.#rotations.set(queue, rotation);
    return rotation;
  }
}
