import { DAY, SECOND } from '../../src/contract/index.ts';
import type { JobRun, RunInspection } from '../../src/queue/handlers.ts';
import type { Outcome } from '../../src/queue/outcome.ts';
import type { Dice } from './dice.ts';
import type { EngineProcess } from './engine-process.ts';
import type { Effort, JobModel } from './job-model.ts';
import type { SimulatedMachine } from './machine.ts';
import { CHORES, kept } from './tasks.ts';
import type { Trace } from './trace.ts';

type Run = JobRun<number[], number>;

interface Working extends Effort {
  ended: Promise<Outcome>;
  endIn: (delayMs: number, outcome: Outcome) => void;
}

/** The handlers, and a stand-in for the keeper. The dice say how long each run takes and how it ends. */
export class Workers {
  /** From here on every run succeeds at once. */
  obliging = false;
  readonly #kept = new Map<number, Working>();
  readonly #dice: Dice;
  readonly #machine: SimulatedMachine;
  readonly #jobs: JobModel;
  readonly #trace: Trace;

  constructor(dice: Dice, machine: SimulatedMachine, jobs: JobModel, trace: Trace) {
    [this.#dice, this.#machine, this.#jobs, this.#trace] = [dice, machine, jobs, trace];
  }

  register(process: EngineProcess): void {
    const { handlers } = process.runtime;
    for (const task of CHORES) if (task !== kept) handlers.add(task, (run) => this.#handle(process, run));
    if (process.role !== 'host') return;
    handlers.add(kept, (run) => (process.alive ? this.#keep(process, run) : 'left'), {
      inspect: (runId, rebooted) => Promise.resolve(this.#inspect(runId, rebooted)),
      resume: (run) => {
        const working = this.#kept.get(run.runId);
        if (!working || !process.alive) return 'left';
        this.#trace.count('runs adopted');
        return this.#attend(process, run, working);
      },
      setPaused: () => false,
      forget: () => {},
    });
  }

  async #handle(process: EngineProcess, run: Run): Promise<Outcome | undefined> {
    if (!process.alive) return undefined;
    const working = this.#begin(process, run, () => process.alive);
    try {
      if (this.#dice.chance(0.2)) {
        run.saveCarry(run.runId);
        this.#jobs.carried(run.jobId, run.runId);
      }
    } catch (error) {
      process.excuse(error);
      working.endIn(0, { type: 'retry' });
    }
    this.#heed(process, run, working);
    const outcome = await working.ended;
    if (outcome.type === 'retry' && outcome.afterMs === undefined && !run.signal.aborted)
      throw new Error('It went wrong');
    return outcome;
  }

  #keep(process: EngineProcess, run: Run): Promise<Outcome | 'left'> {
    const { id } = this.#machine.boot();
    const working = this.#begin(process, run, () => this.#machine.isCurrentBoot(id));
    this.#kept.set(run.runId, working);
    return this.#attend(process, run, working);
  }

  #attend(process: EngineProcess, run: Run, working: Working): Promise<Outcome | 'left'> {
    this.#heed(process, run, working);
    return new Promise((resolve) => {
      void working.ended.then(resolve);
      whenAborted(run.signal, () => run.signal.reason === 'left' && resolve('left'));
    });
  }

  #inspect(runId: number, rebooted: boolean): RunInspection {
    const working = this.#kept.get(runId);
    if (working?.outcome) return { type: 'over', ending: working.outcome, endedAt: working.endedAt };
    if (working?.survives()) return { type: 'running' };
    return {
      type: 'over',
      ending: { type: working || rebooted ? 'lost' : 'unstarted', reason: 'It is gone' },
    };
  }

  /** A run takes a while to stop, in which its job must not start again. */
  #heed(process: EngineProcess, { signal }: Run, working: Working): void {
    whenAborted(signal, () => {
      if (process.alive && signal.reason !== 'left')
        working.endIn(this.#dice.span(1, 3 * SECOND), { type: 'interrupted' });
    });
  }

  #begin(process: EngineProcess, run: Run, survives: () => boolean): Working {
    const { clock } = this.#machine;
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const end = (outcome: Outcome): void => {
      if (working.outcome || !survives()) return;
      [working.outcome, working.endedAt] = [outcome, clock.now()];
      this.#trace.note(`run ${run.runId} returns ${JSON.stringify(outcome)}`);
      resolve(outcome);
    };
    const working: Working = {
      outcome: null,
      endedAt: 0,
      ended: promise,
      survives,
      endIn: (delayMs, outcome) =>
        delayMs === 0 ? end(outcome) : void clock.after(delayMs, () => end(outcome)),
    };
    this.#trace.note(`${process.name} works on job ${run.jobId} in run ${run.runId}`);
    this.#jobs.began(run, working);
    const lengthMs = this.obliging || this.#dice.chance(0.4) ? 0 : this.#dice.span(10, 60 * SECOND);
    const outcome = this.#outcome();
    queueMicrotask(() => working.endIn(lengthMs, outcome));
    return working;
  }

  #outcome(): Outcome {
    const dice = this.#dice;
    if (this.obliging || dice.chance(0.7)) return { type: 'done' };
    return dice.pick<Outcome>([
      { type: 'retry' },
      { type: 'retry' },
      { type: 'retry', afterMs: dice.span(1, DAY) },
      { type: 'snooze', until: this.#machine.clock.now() + dice.span(1, 30 * DAY) },
      { type: 'abandon' },
      { type: 'interrupted' },
    ]);
  }
}

function whenAborted(signal: AbortSignal, listener: () => unknown): void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
}
