import { MINUTE, SECOND } from '../../../src/contract/index.ts';
import { readStamp } from '../../../src/platform/file-stamp.ts';
import type { RunInspection } from '../../../src/queue/handlers.ts';
import type { StoredEnding } from '../../../src/queue/outcome.ts';
import { endingAfterBefore, endingAfterFinally } from '../../../src/tasks/hooks/hook-endings.ts';
import type { AwaitedRun, Keepers, KeepersParts } from '../../../src/tasks/keeper-client/keepers.ts';
import type { Launch } from '../../../src/tasks/keeper-client/protocol.ts';
import { FakeHooks } from './fake-hooks.ts';
import type { UserSimulation } from './user-simulation.ts';

/** A command that really ran, whatever the catalog says. */
export interface Command {
  runId: number;
  launch: Launch;
  boot: string;
  /** Resolves if it has succeeded, and its writes are being flushed. Its slot is then free. */
  flushing: PromiseWithResolvers<void>;
  /** A drain may cover it, and no rule of its queue then stops it. */
  wasDrained: boolean;
  /** False once it is being stopped or flushed. */
  hasWorkLeft: boolean;
  /** A long command works until this monotonic time, unless someone waits for it. */
  lastsUntil?: number;
  /** How its work ended, which is on the disk before its `finally` hook starts. */
  workEnding?: StoredEnding;
  exit: { ending: StoredEnding; endedAt: number } | null;
  ended: PromiseWithResolvers<StoredEnding>;
}

const DONE: StoredEnding = { type: 'done', exitCode: 0 };
const FAILED: StoredEnding = { type: 'retry', exitCode: 1, reason: 'Exit code 1' };
const STOPPED: StoredEnding = { type: 'interrupted', reason: 'It was stopped' };

/** Runs the commands that the engine launches. Each may fail. It outlives its engine, but a reboot loses it and its unflushed work. */
export class FakeKeeper {
  /** Once this is set, every command that can succeed does so at once. */
  alwaysSucceed = false;
  readonly hooks: FakeHooks;
  readonly #commands = new Map<number, Command>();
  /** A pause ends with the engine that asked for it, unless it lasts. */
  readonly #pausedWhile = new Map<number | string, () => boolean>();
  readonly #simulation: UserSimulation;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
    this.hooks = new FakeHooks(simulation);
  }

  get running(): Command[] {
    return [...this.#commands.values()].filter((command) => this.#isRunning(command));
  }

  isPaused(command: Command): boolean {
    return (
      this.#isRunning(command) && command.hasWorkLeft && this.#pausedWhile.get(command.runId)?.() === true
    );
  }

  isWorking(command: Command): boolean {
    return this.#isRunning(command) && command.hasWorkLeft && !this.isPaused(command);
  }

  /** Stands in for one process's `Keepers`. */
  connect = ({
    clock,
  }: KeepersParts): Pick<Keepers, 'run' | 'resume' | 'isTaken' | 'retryLater' | 'setPaused' | 'close'> => {
    const isAlive = (): boolean => this.#simulation.alive.some((process) => process.clock === clock);
    const monitor = (
      command: Command | undefined,
      { signal, onLive }: AwaitedRun,
    ): Promise<StoredEnding | 'left'> =>
      new Promise((resolve) => {
        if (!command) return resolve('left');
        const stop = (): void => {
          if (signal.reason === 'left') resolve('left');
          else if (isAlive()) {
            command.hasWorkLeft = false;
            this.#endIn(command, this.#simulation.random.logUniform(1, 3 * SECOND), STOPPED);
          }
        };
        void command.flushing.promise.then(() => {
          if (!isAlive() || command.exit) return;
          onLive({
            activeMs: this.#simulation.time.workedMs(command.runId),
            isActive: false,
            flushing: { at: null },
            keepsSlot: command.launch.finally && true,
          });
        });
        void command.ended.promise.then((ending) => isAlive() && resolve(ending));
        if (signal.aborted) stop();
        else signal.addEventListener('abort', stop);
      });
    const pausedHere = new Set<number | string>();
    const adopt = (runId: number, run: AwaitedRun): Promise<StoredEnding | 'left'> => {
      if (isAlive() && !pausedHere.has(runId)) this.#pausedWhile.delete(runId);
      return monitor(this.#commands.get(runId), run);
    };
    return {
      run: (run, launch) => {
        if (run.signal.aborted || !isAlive())
          return Promise.resolve({ type: 'unstarted', reason: 'It was stopped before it started' });
        if (typeof run.runId === 'number') return monitor(this.#start(run.runId, launch), run);
        this.hooks.start(run.runId, launch);
        return this.hooks.monitor(run, isAlive);
      },
      resume: (run) =>
        typeof run.runId === 'number' ? adopt(run.runId, run) : this.hooks.monitor(run, isAlive),
      isTaken: (runId) => (typeof runId === 'number' ? this.#commands.has(runId) : this.hooks.isTaken(runId)),
      retryLater: (reason) => ({ type: 'snooze', until: clock.now() + 15 * SECOND, reason }),
      setPaused: (runId, paused, lasts = false) => {
        if (!isAlive()) return;
        pausedHere[paused ? 'add' : 'delete'](runId);
        if (paused) this.#simulation.trace.count('commands paused');
        this.#pausedWhile.set(runId, () => paused && (lasts || isAlive()));
      },
      close: () => {},
    };
  };

  inspect = (_files: unknown, _clock: unknown, runId: number, rebooted: boolean): Promise<RunInspection> => {
    const command = this.#commands.get(runId);
    if (command?.exit) return Promise.resolve({ type: 'over', ...command.exit });
    if (command && this.#isRunning(command)) return Promise.resolve({ type: 'running' });
    if (command?.workEnding) return Promise.resolve({ type: 'over', ending: command.workEnding });
    const type = command || rebooted ? 'lost' : 'unstarted';
    return Promise.resolve({ type: 'over', ending: { type, reason: 'It is gone' } });
  };

  endAll = (): Promise<void> => {
    for (const command of this.running)
      this.#exit(command, command.workEnding ?? this.#endWork(command, STOPPED));
    this.hooks.endAll();
    this.#simulation.model.hooks.catalogReplaced();
    return Promise.resolve();
  };

  #isRunning({ exit, boot }: Command): boolean {
    return exit === null && this.#simulation.machine.isCurrentBoot(boot);
  }

  #start(runId: number, launch: Launch): Command {
    const { random, machine, model } = this.#simulation;
    const ended = Promise.withResolvers<StoredEnding>();
    const command: Command = {
      runId,
      launch,
      boot: machine.boot().id,
      flushing: Promise.withResolvers(),
      wasDrained: model.drained.size > 0,
      hasWorkLeft: true,
      exit: null,
      ended,
    };
    const canSucceed = model.commandStarted(command);
    this.#commands.set(runId, command);
    const lengthMs = this.alwaysSucceed || random.chance(0.4) ? 0 : random.logUniform(10, 30 * SECOND);
    if (model.definitionOf(command)?.isLong) command.lastsUntil = machine.clock.monotonic() + 4 * MINUTE;
    const before = launch.before ? this.hooks.invent().ending : DONE;
    const own = canSucceed && (this.alwaysSucceed || random.chance(0.75)) ? DONE : FAILED;
    this.#endIn(command, lengthMs, before.type === 'done' ? own : endingAfterBefore(before));
    return command;
  }

  #endIn(command: Command, delayMs: number, ending: StoredEnding): void {
    const { random, machine, model, surroundings, trace } = this.#simulation;
    const end = (): void => {
      if (!this.#isRunning(command) || command.workEnding) return;
      const isAwaited = this.alwaysSucceed || this.#simulation.processes.host?.state === 'stopping';
      const isLong =
        command.hasWorkLeft && !isAwaited && machine.clock.monotonic() < (command.lastsUntil ?? 0);
      if (isLong || this.isPaused(command)) {
        // A user who waits for the engine to stop gives its paused runs what they need.
        if (isAwaited)
          for (const need of model.definitionOf(command)?.needs ?? []) surroundings.bringBack(need);
        model.turns.letGo(command);
        return void machine.clock.after(5 * SECOND, end);
      }
      command.hasWorkLeft = false;
      // The engine does not hear of it until the slot is free.
      if (!command.launch.finally) model.workEnded(command);
      if (ending !== DONE || this.alwaysSucceed || random.chance(0.6)) return this.#end(command, ending);
      trace.note(`run ${command.runId} waits for its flush`);
      trace.count('flushes waited for');
      command.flushing.resolve();
      machine.clock.after(random.logUniform(10, 10 * SECOND), () => this.#end(command, ending));
    };
    if (delayMs === 0) queueMicrotask(end);
    else machine.clock.after(delayMs, end);
  }

  #end(command: Command, given: StoredEnding): void {
    if (!this.#isRunning(command) || command.workEnding) return;
    const ending = this.#endWork(command, given);
    if (!command.launch.finally) return this.#exit(command, ending);
    const { machine, model } = this.#simulation;
    const hook = this.hooks.invent();
    const endHook = (): void => {
      if (!this.#isRunning(command)) return;
      model.workEnded(command);
      model.hooks.cleanedByKeeper(command);
      this.#exit(command, endingAfterFinally(ending, hook.ending));
    };
    if (hook.lengthMs === 0) endHook();
    else machine.clock.after(hook.lengthMs, endHook);
  }

  #endWork(command: Command, given: StoredEnding): StoredEnding {
    const { stampFile } = command.launch;
    const activeMs = this.#simulation.time.workedMs(command.runId);
    const ending = { ...given, activeMs, stamp: stampFile === undefined ? undefined : readStamp(stampFile) };
    command.workEnding = ending;
    this.#simulation.model.commandEnded(command, ending);
    return ending;
  }

  #exit(command: Command, ending: StoredEnding): void {
    command.exit = { ending, endedAt: this.#simulation.now };
    command.ended.resolve(ending);
  }
}
