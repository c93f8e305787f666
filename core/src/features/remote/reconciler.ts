import type { StoredEnding } from '../../queue/outcome.ts';
import { collectOutput } from './collect.ts';
import type { RouteState, EndedRun } from './route-state.ts';
import { lostAfterMs } from './lease.ts';
import type { RedisConnection, JobLocation } from './redis-connection.ts';
import type { Handover } from './outbox.ts';

const PAGE = 200;
const MAX_SEND_LENGTH = 8_000_000;

const TAKEN_BACK: StoredEnding = {
  type: 'unstarted',
  reason: 'It was taken back before a worker started it',
};

/** The ending of a run that has had no heartbeat and no result for too long. */
function lostEnding({ worker, failOnCrash }: Handover, found: JobLocation): StoredEnding {
  if (found === 'taken')
    return { type: 'lost', reason: `Its worker${worker ? `, ${worker},` : ''} stopped responding` };
  // A job that may have started counts as lost, so it fails if it is unsafe to repeat. Any other keeps its attempt.
  return { type: worker !== null || failOnCrash ? 'lost' : 'unstarted', reason: 'Redis no longer had it' };
}

/** Makes Redis agree with the outbox. It is valid only while one connection is polled without a gap. */
export class Reconciler {
  /** Deadlines use this time, not the clock, which jumps if the computer sleeps in the middle of a round. */
  observedUntil = 0;
  readonly #routeState: RouteState;
  readonly #connection: RedisConnection;
  /** By token: since when a run that should be in a heartbeat has been in none. */
  readonly #silentSince = new Map<string, number>();
  #sentUpTo = 0;
  #checkedUpTo = 0;

  constructor(routeState: RouteState, connection: RedisConnection) {
    this.#routeState = routeState;
    this.#connection = connection;
  }

  markAlive(tokens: string[]): void {
    for (const token of tokens) this.#silentSince.delete(token);
  }

  /**
   * Withdraws the jobs that Redis has and the catalog does not, as after either was restored from a backup.
   * Returns true if a worker had taken one, because its command may still be stopping.
   */
  async withdrawUnknownJobs(): Promise<boolean> {
    let taken = false;
    for await (const tickets of this.#connection.tickets()) {
      const unknown = tickets.filter(([token]) => !this.#routeState.outbox.knows(token));
      await Promise.all(unknown.map(([token]) => this.#connection.withdraw(token, 'even if taken')));
      await this.#connection.forget(unknown.map(([token]) => token));
      taken ||= unknown.some(([, holder]) => holder !== '');
    }
    return taken;
  }

  /** Sends the next page of new runs. Returns true if there may be more. */
  async send(): Promise<boolean> {
    const page = this.#routeState.outbox.after(this.#sentUpTo, PAGE);
    await this.#check(page);
    this.#sentUpTo = page.at(-1)?.runId ?? this.#sentUpTo;
    return page.length === PAGE;
  }

  /** Checks the cancelled, overdue and oldest runs, and the next page of the rest. Returns true if it settled any. */
  async review(): Promise<boolean> {
    const { outbox } = this.#routeState;
    const page = outbox.after(this.#checkedUpTo, PAGE);
    this.#checkedUpTo = page.length === PAGE ? (page.at(-1)?.runId ?? 0) : 0;
    const overdue = [...this.#silentSince.keys()].filter((token) => this.#isOverdue(token)).slice(0, PAGE);
    const open = overdue.flatMap((token) => outbox.find(token) ?? (this.#silentSince.delete(token), []));
    const all = [...outbox.cancelled(PAGE), ...open, ...outbox.after(0, PAGE), ...page];
    return this.#check([...new Map(all.map((handover) => [handover.runId, handover])).values()]);
  }

  #isOverdue(token: string): boolean {
    const silentMs = this.observedUntil - (this.#silentSince.get(token) ?? Infinity);
    return silentMs >= lostAfterMs(this.#routeState.workers.longestLeaseMs);
  }

  async #check(handovers: Handover[]): Promise<boolean> {
    if (handovers.length === 0) return false;
    const sent = handovers.filter((handover) => handover.epoch !== null);
    const located = await this.#connection.locate(sent.map(({ token }) => token));
    // Read after `locate`, or a job that a flush has just removed would look like one that never arrived.
    const epoch = await this.#connection.epoch();
    const found = new Map(sent.map((handover, index) => [handover, located[index]]));
    const decisions = await Promise.all(
      handovers.map((handover) => this.#decide(handover, found.get(handover), epoch)),
    );

    const endedRuns = decisions.flatMap((ending, index): EndedRun[] => {
      const handover = handovers[index];
      return handover && typeof ending === 'object' ? [{ handover, ending }] : [];
    });
    this.#routeState.settle(endedRuns);
    const toOffer = handovers.filter((_, index) => decisions[index] === 'offer');
    await this.#offer(toOffer, epoch);
    return endedRuns.length > 0;
  }

  /** `found` is undefined for a run that has never been sent. */
  async #decide(
    handover: Handover,
    found: JobLocation | undefined,
    epoch: string,
  ): Promise<StoredEnding | 'offer' | 'wait'> {
    const { token, cancelling, unwanted } = handover;
    if (found === undefined) return cancelling || unwanted ? TAKEN_BACK : 'offer';
    if (found === 'offered' || found === 'unqueued') {
      this.#silentSince.delete(token);
      if (!cancelling && !unwanted) return found === 'offered' ? 'wait' : 'offer';
      return (await this.#connection.withdraw(token, 'if on offer')) ? TAKEN_BACK : 'wait';
    }
    const neverArrived = found === 'missing' && handover.epoch === epoch && handover.worker === null;
    if (neverArrived && !cancelling && !unwanted) return 'offer';
    if (found === 'taken' && cancelling) await this.#connection.withdraw(token, 'even if taken');

    if (!this.#silentSince.has(token)) this.#silentSince.set(token, this.observedUntil);
    if (!this.#isOverdue(token) || (await this.#connection.hasResult(token))) return 'wait';
    return this.#giveUp(handover, found);
  }

  async #giveUp(handover: Handover, found: JobLocation): Promise<StoredEnding> {
    const { token } = handover;
    await collectOutput(this.#routeState, this.#connection, handover);
    const saved = this.#connection.signer.verify('carry', await this.#connection.carry(token));
    return { ...lostEnding(handover, found), ...(saved?.token === token && { carry: saved.carry }) };
  }

  async #offer(handovers: Handover[], epoch: string): Promise<void> {
    const { outbox } = this.#routeState;
    outbox.markSent(handovers, epoch);
    let [jobs, length]: [ReturnType<typeof outbox.toJob>[], number] = [[], 0];
    for (const handover of handovers) {
      const next = outbox.toJob(handover);
      jobs.push(next);
      length +=
        next.job.payload.length + (next.job.carry?.length ?? 0) + next.job.results.flat().join('').length;
      if (length < MAX_SEND_LENGTH) continue;
      await this.#connection.offer(jobs);
      [jobs, length] = [[], 0];
    }
    await this.#connection.offer(jobs);
  }
}
