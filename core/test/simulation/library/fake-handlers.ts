import { DAY, SECOND } from '../../../src/contract/index.ts';
import type { JobRun, RunInspection } from '../../../src/queue/handlers.ts';
import type { EngineProcess } from '../common/engine-process.ts';
import type { SimulatedMachine } from '../common/machine.ts';
import type { Random } from '../common/random.ts';
import type { Trace } from '../common/trace.ts';
import type { HandlerRun, JobModel, Outcome } from './job-model.ts';
import { TASKS, kept } from './tasks.ts';

type Run = JobRun<number[], number>;

interface FakeRun extends HandlerRun {
  ended: Promise<Outcome>;
  endIn: (delayMs: number, outcome: Outcome) => void;
}

/** The task handlers and a fake keeper. Each run's duration and outcome are random. */
export class FakeHandlers {
  /** Once this is set, every run succeeds at once. */
  alwaysSucceed = false;
  readonly #kept = new Map<number, FakeRun>();
  readonly #random: Random;
  readonly #machine: SimulatedMachine;
  readonly #jobs: JobModel;
  readonly #trace: Trace;

  constructor(random: Random, machine: SimulatedMachine, jobs: JobModel, trace: Trace) {
    [this.#random, this.#machine, this.#jobs, this.#trace] = [random, machine, jobs, trace];
  }

  register(process: EngineProcess): void {
    const { handlers } = process.runtime;
    for (const task of TASKS) if (task !== kept) handlers.add(task, (run) => this.#handle(process, run));
    if (process.role !== 'host') return;
    handlers.add(kept, (run) => (process.alive ? this.#startKept(process, run) : 'left'), {
      inspect: (runId, rebooted) => Promise.resolve(this.#inspect(runId, rebooted)),
      resume: (run) => {
        const fakeRun = this.#kept.get(run.runId);
        if (!fakeRun || !process.alive) return 'left';
        this.#trace.count('runs adopted');
        return this.#monitor(process, run, fakeRun);
      },
      canPause: () => false,
      setPaused: () => false,
      forget: () => {},
    });
  }

  async #handle(process: EngineProcess, run: Run): Promise<Outcome | undefined> {
    if (!process.alive) return undefined;
    const fakeRun = this.#begin(process, run, () => process.alive);
    try {
      if (this.#random.chance(0.2)) {
        run.saveCarry(run.runId);
        this.#jobs.carried(run.jobId, run.runId);
      }
    } catch (error) {
      process.failIfUnexpected(error);
      fakeRun.endIn(0, { type: 'retry' });
    }
    this.#stopOnAbort(process, run, fakeRun);
    const outcome = await fakeRun.ended;
    if (outcome.type === 'retry' && outcome.afterMs === undefined && !run.signal.aborted)
      throw new Error('It went wrong');
    return outcome;
  }

  #startKept(process: EngineProcess, run: Run): Promise<Outcome | 'left'> {
    const { id } = this.#machine.boot();
    const fakeRun = this.#begin(process, run, () => this.#machine.isCurrentBoot(id));
    this.#kept.set(run.runId, fakeRun);
    return this.#monitor(process, run, fakeRun);
  }

  #monitor(process: EngineProcess, run: Run, fakeRun: FakeRun): Promise<Outcome | 'left'> {
    this.#stopOnAbort(process, run, fakeRun);
    return new Promise((resolve) => {
      void fakeRun.ended.then(resolve);
      whenAborted(run.signal, () => run.signal.reason === 'left' && resolve('left'));
    });
  }

  #inspect(runId: number, rebooted: boolean): RunInspection {
    const fakeRun = this.#kept.get(runId);
    if (fakeRun?.outcome) return { type: 'over', ending: fakeRun.outcome, endedAt: fakeRun.endedAt };
    if (fakeRun?.survives()) return { type: 'running' };
    return {
      type: 'over',
      ending: { type: fakeRun || rebooted ? 'lost' : 'unstarted', reason: 'It is gone' },
    };
  }

  /** An aborted run takes a while to stop, and its job must not start again meanwhile. */
  #stopOnAbort(process: EngineProcess, { signal }: Run, fakeRun: FakeRun): void {
    whenAborted(signal, () => {
      if (process.alive && signal.reason !== 'left')
        fakeRun.endIn(this.#random.logUniform(1, 3 * SECOND), { type: 'interrupted' });
    });
  }

  #begin(process: EngineProcess, run: Run, survives: () => boolean): FakeRun {
    const { clock } = this.#machine;
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const end = (outcome: Outcome): void => {
      if (fakeRun.outcome || !survives()) return;
      [fakeRun.outcome, fakeRun.endedAt] = [outcome, clock.now()];
      this.#trace.note(`run ${run.runId} returns ${JSON.stringify(outcome)}`);
      resolve(outcome);
    };
    const fakeRun: FakeRun = {
      outcome: null,
      endedAt: 0,
      ended: promise,
      survives,
      endIn: (delayMs, outcome) =>
        delayMs === 0 ? end(outcome) : void clock.after(delayMs, () => end(outcome)),
    };
    this.#trace.note(`${process.name} works on job ${run.jobId} in run ${run.runId}`);
    this.#jobs.began(run, fakeRun);
    const lengthMs =
      this.alwaysSucceed || this.#random.chance(0.4) ? 0 : this.#random.logUniform(10, 60 * SECOND);
    const outcome = this.#outcome();
    queueMicrotask(() => fakeRun.endIn(lengthMs, outcome));
    return fakeRun;
  }

  #outcome(): Outcome {
    const random = this.#random;
    if (this.alwaysSucceed || random.chance(0.7)) return { type: 'done' };
    return random.pick<Outcome>([
      { type: 'retry' },
      { type: 'retry' },
      { type: 'retry', afterMs: random.logUniform(1, DAY) },
      { type: 'snooze', until: this.#machine.clock.now() + random.logUniform(1, 30 * DAY) },
      { type: 'abandon' },
      { type: 'interrupted' },
    ]);
  }
}

function whenAborted(signal: AbortSignal, listener: () => unknown): void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
}
