import type { JobState } from '../../../src/contract/index.ts';
import type { Trace } from '../common/trace.ts';

export interface Link {
  other: number;
  anyEnding: boolean;
}

export interface ModelJob {
  id: number;
  links: Link[];
  /** As the last commit left it. A pruned job keeps its last. */
  state: JobState;
  isPruned: boolean;
  /** It has begun a run since it was added or retried. */
  hasStarted: boolean;
  /** The user has cancelled it, and has not retried it since. */
  isGivenUp: boolean;
}

const hasEnded = (state: JobState): boolean => state !== 'pending' && state !== 'running';

/** What each job was told to wait for, and what must follow from that. It reads none of the engine's own rows. */
export class OrderModel {
  readonly jobs = new Map<number, ModelJob>();
  readonly #trace: Trace;

  constructor(trace: Trace) {
    this.#trace = trace;
  }

  get kept(): ModelJob[] {
    return [...this.jobs.values()].filter(({ isPruned }) => !isPruned);
  }

  add(id: number, links: Link[]): void {
    this.jobs.set(id, { id, links, state: 'pending', isPruned: false, hasStarted: false, isGivenUp: false });
  }

  /** The jobs whose success it waits for in vain. */
  brokenBy({ links }: ModelJob): ModelJob[] {
    return links
      .flatMap(({ other, anyEnding }) => (anyEnding ? [] : (this.jobs.get(other) ?? [])))
      .filter(({ state }) => state === 'failed' || state === 'cancelled');
  }

  /** Whether `id` is the job, or one that it waits for at any remove. */
  restsOn(job: ModelJob, id: number): boolean {
    const reached = new Set([job.id]);
    // A pruned job can never wait again, so a chain ends there.
    const links = new Map(this.kept.map((each) => [each.id, each.links]));
    for (const each of reached) for (const { other } of links.get(each) ?? []) reached.add(other);
    return reached.has(id);
  }

  /** Takes the states after a commit, and how many cancels the Overview accounts for. */
  observe(states: Map<number, JobState>, accountedFor: number): void {
    const before = this.kept.map((job) => ({ job, was: job.state }));
    for (const { job } of before) {
      job.state = states.get(job.id) ?? job.state;
      job.isPruned = !states.has(job.id);
    }
    for (const { job, was } of before) {
      if (job.state !== was) this.#trace.note(`job ${job.id} is ${job.state}`);
      if (job.isPruned) this.#checkPruned(job);
      else this.#check(job, was);
    }
    const cancelled = this.kept.filter(({ state, isGivenUp }) => state === 'cancelled' && !isGivenUp).length;
    if (cancelled !== accountedFor)
      this.#trace.fail(
        'a failure stays in sight',
        `Lull cancelled ${cancelled} jobs, and shows ${accountedFor}.`,
      );
  }

  #checkPruned(job: ModelJob): void {
    const trace = this.#trace;
    if (!hasEnded(job.state)) trace.fail('no job is lost', `Job ${job.id} has gone.`);
    if (this.kept.some(({ links }) => links.some(({ other }) => other === job.id)))
      trace.count('links that outlived their job');
    const cause =
      job.state === 'cancelled' && !job.isGivenUp && this.brokenBy(job).find((each) => !each.isPruned);
    if (cause)
      trace.fail(
        'pruning breaks no chain',
        `Job ${job.id} was pruned, but job ${cause.id} could bring it back.`,
      );
  }

  #check(job: ModelJob, was: JobState): void {
    const trace = this.#trace;
    const { id, state } = job;
    const [broken] = this.brokenBy(job);
    if (state === 'running' && !job.hasStarted) {
      const early =
        broken?.id ??
        job.links.find(({ other }) => !hasEnded(this.jobs.get(other)?.state ?? 'pending'))?.other;
      if (early)
        trace.fail('a job waits for what it names', `Job ${id} started, though it waits for job ${early}.`);
      if (job.links.length > 0) trace.count('jobs started after another');
    }
    job.hasStarted = state === 'running' || (job.hasStarted && state === 'pending');
    // A run can end by itself before its cancel reaches it.
    if (state === 'succeeded' || state === 'failed') job.isGivenUp = false;

    const fail = (detail: string): void => trace.fail('a chain is cancelled and comes back', detail);
    if (state === 'pending' && broken && !job.hasStarted)
      fail(`Job ${id} waits, and job ${broken.id} is ${broken.state}.`);
    if (state === 'cancelled' && !job.isGivenUp && !broken) fail(`Job ${id} is cancelled for no reason.`);
    if (job.isGivenUp && was === 'cancelled' && state !== was)
      fail(`Job ${id}, which the user cancelled, is back.`);
    if (state === 'cancelled' && was !== state && !job.isGivenUp) trace.count('jobs cancelled with another');
    if (state === 'pending' && was === 'cancelled' && job.links.length > 0) trace.count('jobs brought back');
  }
}
