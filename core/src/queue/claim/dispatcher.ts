import { MAX_DURATION_MS, REMOTE_KINDS } from '../../contract/index.ts';
import { remoteStateOf, type LaneHead, type QueueContext, type Route } from '../context.ts';
import type { ClaimTerms, Handlers } from '../handlers.ts';
import type { QueueRow } from '../queue-row.ts';
import { PriorityPicker, type PriorityOrder } from '../priority-picker.ts';
import type { LaneKey } from '../store/backlog.ts';
import { addHandovers, canRunOnWorker, countHandedOver } from '../store/handovers.ts';
import { listQueuesToFill } from '../store/queues.ts';
import { rateWaitMs } from '../store/rates.ts';
import { readReady } from './choose-jobs.ts';
import { claim, openRuns, type Claim, type ClaimRequest } from './claims.ts';
import type { Consumer } from './consumer.ts';
import { claimJobsAhead } from './jobs-ahead.ts';
import { LOCK_POLL_MS, reviewLocks, type Room } from './lock-line.ts';
import { RateLimiter } from './rate-limiter.ts';

export interface Assignment {
  claim: Claim;
  consumer: Consumer;
  /** The run is in the outbox, for a remote worker. */
  onWorker: boolean;
}

/** What one `fill` works with. */
interface Step {
  consumers: Consumer[];
  taken: Map<string, number>;
  ownerId: number;
  room: Room;
  assignments: Assignment[];
}

/** A larger commit would block the event loop. */
const HANDED_OVER_AT_ONCE = 500;

/** A remote run's lease is in Redis, so its lease in the catalog must never expire. */
const REMOTE_TERMS: ReadonlyMap<string, ClaimTerms> = new Map(
  REMOTE_KINDS.map((kind) => [kind, { kept: true, leaseMs: MAX_DURATION_MS }]),
);

/** Shares the free slots of every queue among the consumers, and claims a job for each slot. */
export class Dispatcher {
  readonly rates: RateLimiter;
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #order: PriorityOrder;
  readonly #pickers = new Map<string, PriorityPicker>();
  readonly #stepBy: (at: number) => void;
  #lastServed = '';
  /** The lanes that give way, in this step, to a job that is ahead. */
  #givesWay: ((lane: LaneKey) => boolean) | undefined;

  /** `stepBy` asks for another `fill` no later than that time. */
  constructor(context: QueueContext, handlers: Handlers, order: PriorityOrder, stepBy: (at: number) => void) {
    this.rates = new RateLimiter(context, () => context.onReady(context.now()));
    this.#stepBy = stepBy;
    this.#context = context;
    this.#handlers = handlers;
    this.#order = order;
  }

  /** Runs inside the caller's transaction. `taken` counts each queue's slots in use, and this method updates it. */
  fill(consumers: Consumer[], taken: Map<string, number>, ownerId: number, now: number): Assignment[] {
    const assignments: Assignment[] = [];
    const queues = listQueuesToFill(this.#context);
    // Starting after the queue served last keeps a small budget from always going to the first queue.
    queues.push(...queues.splice(0, queues.findIndex(({ name }) => name === this.#lastServed) + 1));
    this.rates.beforeClaims(queues);
    const room = this.#roomOf(consumers, queues, taken, now);
    const withJobsAhead = queues.filter(({ hasJobsAhead }) => hasJobsAhead);
    this.#givesWay =
      withJobsAhead.length > 0
        ? this.#claimAhead(withJobsAhead, { consumers, taken, ownerId, room, assignments }, now)
        : undefined;

    for (const consumer of consumers) {
      for (const queue of queues) {
        const { name, remote } = queue;
        const kinds = this.#handlers.byKind;
        const local = this.#claim(
          consumer,
          queue,
          { free: queue.concurrency - (taken.get(name) ?? 0), kinds, ownerId, room },
          now,
        );
        if (local.length > 0) taken.set(name, (taken.get(name) ?? 0) + local.length);
        assignments.push(
          ...local,
          ...(remote === null ? [] : this.#handOver(consumer, queue, remote, room, now)),
        );
      }
    }
    const isServing = consumers.some((consumer) => consumer.claimLimit(now) > 0);
    if (isServing && reviewLocks(this.#context, room)) this.#stepBy(now + LOCK_POLL_MS);
    return assignments;
  }

  #claimAhead(queues: QueueRow[], step: Step, now: number): (lane: LaneKey) => boolean {
    const { consumers, taken, room, assignments } = step;
    const context = this.#context;
    const findConsumer = (queue: QueueRow, lane: LaneHead, isForced: boolean): Consumer | undefined =>
      consumers.find(
        (each) =>
          each.claimLimit(now) > 0 &&
          (isForced ? (each.covers?.(queue) ?? true) : lane.runAt <= (each.readyBy(queue, now) ?? NaN)),
      );
    const routeOf = ({ name, remote }: QueueRow, lane: LaneHead): Route | null =>
      remote !== null && canRunOnWorker(lane) ? { queue: name, url: remote } : null;

    const fits = (queue: QueueRow, lane: LaneHead, isForced: boolean): boolean => {
      if (!isForced) return room.fits(lane);
      if (!findConsumer(queue, lane, true)) return false;
      const route = routeOf(queue, lane);
      return route ? remoteStateOf(context, route) === 'up' : this.#handlers.byKind.has(lane.kind);
    };
    const start = (queue: QueueRow, lane: LaneHead, isForced: boolean): void => {
      const [consumer, route] = [findConsumer(queue, lane, isForced), routeOf(queue, lane)];
      const [job] = readReady(context, lane, Number.MAX_SAFE_INTEGER, 1);
      if (!consumer || !job) return;
      const terms = route
        ? { kinds: REMOTE_TERMS, ownerId: null }
        : { kinds: this.#handlers.byKind, ownerId: step.ownerId };
      this.rates.count(queue, openRuns(context, [job], terms, now));
      if (route) addHandovers(context, route, [job.runId]);
      else taken.set(queue.name, (taken.get(queue.name) ?? 0) + 1);
      consumer.started?.(queue, route !== null, isForced);
      assignments.push({ claim: job, consumer, onWorker: route !== null });
    };
    const stepIn = (delayMs: number): void => this.#stepBy(now + delayMs);
    return claimJobsAhead({ context, taken, fits, start, stepIn }, queues);
  }

  #roomOf(consumers: Consumer[], queues: QueueRow[], taken: Map<string, number>, now: number): Room {
    const isServed = (queue: QueueRow, runAt: number): boolean =>
      consumers.some((each) => each.claimLimit(now) > 0 && runAt <= (each.readyBy(queue, now) ?? NaN));
    const hasPlace = ({ name, rate, remote, ahead, concurrency }: QueueRow, lane: LaneHead): boolean => {
      if (rateWaitMs(this.#context, { name, rate }) > 0) return false;
      if (remote === null || !canRunOnWorker(lane))
        return this.#handlers.byKind.has(lane.kind) && (taken.get(name) ?? 0) < concurrency;
      const route = { queue: name, url: remote };
      return remoteStateOf(this.#context, route) === 'up' && countHandedOver(this.#context, route) < ahead;
    };
    return {
      queues: () => queues.filter((queue) => isServed(queue, -Infinity)).map(({ name }) => name),
      fits: (lane) =>
        queues.some(
          (queue) => queue.name === lane.queue && isServed(queue, lane.runAt) && hasPlace(queue, lane),
        ),
    };
  }

  #handOver(consumer: Consumer, queue: QueueRow, url: string, room: Room, now: number): Assignment[] {
    const context = this.#context;
    const route = { queue: queue.name, url };
    if (remoteStateOf(context, route) !== 'up') return [];
    const free = Math.min(queue.ahead - countHandedOver(context, route), HANDED_OVER_AT_ONCE);
    const assignments = this.#claim(consumer, queue, { free, kinds: REMOTE_TERMS, ownerId: null, room }, now);
    addHandovers(
      context,
      route,
      assignments.map((assignment) => assignment.claim.runId),
    );
    if (assignments.length === HANDED_OVER_AT_ONCE) context.onReady(now);
    return assignments;
  }

  #claim(
    consumer: Consumer,
    queue: QueueRow,
    { free, kinds, ownerId, room }: { free: number } & Pick<ClaimRequest, 'kinds' | 'ownerId' | 'room'>,
    now: number,
  ): Assignment[] {
    const wanted = Math.min(free, consumer.claimLimit(now));
    const readyBy = wanted > 0 ? consumer.readyBy(queue, now) : null;
    if (readyBy === null) return [];
    const limit = Math.min(wanted, this.rates.allowance(queue));
    if (limit === 0) return [];

    const onWorker = ownerId === null;
    const request = {
      queue: queue.name,
      limit,
      readyBy,
      ownerId,
      kinds,
      room,
      accepts: (lane: LaneKey) =>
        (queue.remote === null || canRunOnWorker(lane) === onWorker) && !this.#givesWay?.(lane),
      picker: this.#picker(`${onWorker} ${queue.name}`),
    };
    const claims = claim(this.#context, request, now);
    this.rates.count(queue, claims);
    return claims.map((claimed) => {
      this.#lastServed = queue.name;
      consumer.started?.(queue, onWorker);
      return { claim: claimed, consumer, onWorker };
    });
  }

  #picker(queue: string): PriorityPicker {
    const picker = this.#pickers.get(queue) ?? new PriorityPicker(this.#order);
    this.#pickers.set(queue, picker);
    return picker;
  }
}
