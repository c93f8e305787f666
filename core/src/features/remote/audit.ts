import type { StoredEnding } from '../../queue/outcome.ts';
import { collectOutput } from './collecting.ts';
import type { Desk, Verdict } from './desk.ts';
import { patienceMs } from './lease.ts';
import type { Line, Whereabouts } from './line.ts';
import type { Handover } from './outbox.ts';

const PAGE = 200;
const MOST_SENT_AT_ONCE = 8_000_000;

const TAKEN_BACK: StoredEnding = {
  type: 'unstarted',
  reason: 'It was taken back before a worker started it',
};

/** The ending of a run of which there is no sign. */
function presumeLost({ worker, failOnCrash }: Handover, found: Whereabouts): StoredEnding {
  if (found === 'taken')
    return { type: 'lost', reason: `Its worker${worker ? `, ${worker},` : ''} stopped answering` };
  // One that may have begun must fail if it is not safe to repeat. For the others, this is no fault of theirs.
  return { type: worker !== null || failOnCrash ? 'lost' : 'unstarted', reason: 'Redis no longer had it' };
}

/** Brings Redis into line with the outbox, for as long as one connection has been watched without a break. */
export class Audit {
  /** It judges by this time and not by the clock, which a sleep can move in the middle of a round. */
  watchedUpTo = 0;
  readonly #desk: Desk;
  readonly #line: Line;
  /** Since when there has been no sign of a run that should have one. */
  readonly #silent = new Map<string, number>();
  #sentUpTo = 0;
  #checkedUpTo = 0;

  constructor(desk: Desk, line: Line) {
    this.#desk = desk;
    this.#line = line;
  }

  noteSigns(tokens: string[]): void {
    for (const token of tokens) this.#silent.delete(token);
  }

  /**
   * Takes back the jobs that the catalog no longer knows of, as after its restore or after Redis went back to a
   * snapshot. True when a worker had taken one, whose command may still be ending.
   */
  async recallStrays(): Promise<boolean> {
    let taken = false;
    for await (const tickets of this.#line.tickets()) {
      const strays = tickets.filter(([token]) => !this.#desk.outbox.knows(token));
      await Promise.all(strays.map(([token]) => this.#line.withdraw(token, 'even if taken')));
      await this.#line.forget(strays.map(([token]) => token));
      taken ||= strays.some(([, holder]) => holder !== '');
    }
    return taken;
  }

  /** Goes through runs that it has not looked at yet. True when there may be more. */
  async send(): Promise<boolean> {
    const page = this.#desk.outbox.after(this.#sentUpTo, PAGE);
    await this.#check(page);
    this.#sentUpTo = page.at(-1)?.runId ?? this.#sentUpTo;
    return page.length === PAGE;
  }

  /** Looks at the cancelled, the silent, the oldest, and a page of the others in turn. True when it settled any. */
  async review(): Promise<boolean> {
    const { outbox } = this.#desk;
    const page = outbox.after(this.#checkedUpTo, PAGE);
    this.#checkedUpTo = page.length === PAGE ? (page.at(-1)?.runId ?? 0) : 0;
    const overdue = [...this.#silent.keys()].filter((token) => this.#isOverdue(token)).slice(0, PAGE);
    const open = overdue.flatMap((token) => outbox.find(token) ?? (this.#silent.delete(token), []));
    const all = [...outbox.cancelled(PAGE), ...open, ...outbox.after(0, PAGE), ...page];
    return this.#check([...new Map(all.map((handover) => [handover.runId, handover])).values()]);
  }

  #isOverdue(token: string): boolean {
    return (
      this.watchedUpTo - (this.#silent.get(token) ?? Infinity) >= patienceMs(this.#desk.roster.longestLeaseMs)
    );
  }

  async #check(handovers: Handover[]): Promise<boolean> {
    if (handovers.length === 0) return false;
    const sent = handovers.filter((handover) => handover.epoch !== null);
    const located = await this.#line.locate(sent.map(({ token }) => token));
    // Read afterwards, or a job that an emptying has just removed would pass for one that never arrived.
    const epoch = await this.#line.epoch();
    const found = new Map(sent.map((handover, index) => [handover, located[index]]));
    const decisions = await Promise.all(
      handovers.map((handover) => this.#decide(handover, found.get(handover), epoch)),
    );

    const verdicts = decisions.flatMap((ending, index): Verdict[] => {
      const handover = handovers[index];
      return handover && typeof ending === 'object' ? [{ handover, ending }] : [];
    });
    this.#desk.settle(verdicts);
    await this.#offer(
      handovers.filter((_, index) => decisions[index] === 'offer'),
      epoch,
    );
    return verdicts.length > 0;
  }

  /** `found` is undefined for a run that has never been sent. */
  async #decide(
    handover: Handover,
    found: Whereabouts | undefined,
    epoch: string,
  ): Promise<StoredEnding | 'offer' | 'wait'> {
    const { token, cancelling, unwanted } = handover;
    if (found === undefined) return cancelling || unwanted ? TAKEN_BACK : 'offer';
    if (found === 'offered' || found === 'unqueued') {
      this.#silent.delete(token);
      if (!cancelling && !unwanted) return found === 'offered' ? 'wait' : 'offer';
      return (await this.#line.withdraw(token, 'if on offer')) ? TAKEN_BACK : 'wait';
    }
    const neverArrived = found === 'missing' && handover.epoch === epoch && handover.worker === null;
    if (neverArrived && !cancelling && !unwanted) return 'offer';
    if (found === 'taken' && cancelling) await this.#line.withdraw(token, 'even if taken');

    if (!this.#silent.has(token)) this.#silent.set(token, this.watchedUpTo);
    if (!this.#isOverdue(token) || (await this.#line.hasResult(token))) return 'wait';
    return this.#giveUp(handover, found);
  }

  async #giveUp(handover: Handover, found: Whereabouts): Promise<StoredEnding> {
    const { token } = handover;
    await collectOutput(this.#desk, this.#line, handover);
    const saved = this.#line.seal.open('carry', await this.#line.carry(token));
    return { ...presumeLost(handover, found), ...(saved?.token === token && { carry: saved.carry }) };
  }

  async #offer(handovers: Handover[], epoch: string): Promise<void> {
    const { outbox } = this.#desk;
    outbox.markSent(handovers, epoch);
    let [jobs, length]: [ReturnType<typeof outbox.toJob>[], number] = [[], 0];
    for (const handover of handovers) {
      const next = outbox.toJob(handover);
      jobs.push(next);
      length +=
        next.job.payload.length + (next.job.carry?.length ?? 0) + next.job.results.flat().join('').length;
      if (length < MOST_SENT_AT_ONCE) continue;
      await this.#line.offer(jobs);
      [jobs, length] = [[], 0];
    }
    await this.#line.offer(jobs);
  }
}
