import { join } from 'node:path';
import { monitorMount } from '../../platform/user-files/user-files.ts';
import { stepResultsOf } from '../../queue/context.ts';
import type { Ending } from '../../queue/outcome.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { commandTask } from '../../tasks/command/command-task.ts';
import type { TaskContext } from '../../tasks/command/task-context.ts';
import { Commands } from '../../tasks/commands.ts';
import { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import type { HookLines } from '../../tasks/hooks/hook-lines.ts';
import { requestTask, runRequest } from '../../tasks/http/request-task.ts';
import { readRecord } from '../../tasks/keeper-client/run-record.ts';
import { RunFiles } from '../../tasks/output/run-files.ts';
import type { OwnerRuntime } from '../feature.ts';
import { pathsOfRun } from '../mounts/run-paths.ts';
import { commandDelayed } from './events.ts';
import { OutputCap } from './output-cap.ts';
import { StagingSweep } from './staging-sweep.ts';

/** Runs commands and requests, and keeps their output. */
export class BuiltInTasks {
  readonly files: RunFiles;
  readonly outputCap: OutputCap;
  readonly stagingSweep: StagingSweep;
  readonly login: LoginEnvironment;
  readonly #runtime: OwnerRuntime;
  readonly #taskContext: TaskContext;
  readonly #commands: Commands;

  constructor(runtime: OwnerRuntime) {
    const { catalog, clock, context, owner } = runtime;
    this.#runtime = runtime;
    this.files = new RunFiles(join(owner.home, 'runs', catalog.id()));
    this.login = new LoginEnvironment({
      ...owner,
      clock,
      onRead: () => catalog.mark('profile'),
      onHeldChange: () => catalog.mark('jobs'),
    });
    this.outputCap = new OutputCap(runtime, this.files, owner.outputCapBytes);
    this.stagingSweep = new StagingSweep(runtime, this.files);
    this.#taskContext = {
      home: owner.home,
      files: this.files,
      clock,
      login: this.login,
      leaving: runtime.leaving,
      isIdleQueue: (name) => findQueue(context, name)?.when === 'idle',
      results: ({ workflowId }) => stepResultsOf(context, workflowId),
      onOutput: () => catalog.mark('output'),
      onLeftover: () => this.stagingSweep.sweepLater(),
      onDelay: (reason) => catalog.emit(commandDelayed, { reason }),
    };
    this.#commands = new Commands(this.#taskContext);
  }

  get hookLines(): HookLines {
    return this.#commands.lines;
  }

  addHandlers(): void {
    const { handlers, runner } = this.#runtime;
    const commands = this.#commands;
    const countOutput = <Carry>(ending: Ending<Carry> | 'left'): Ending<Carry> | 'left' => {
      if (ending !== 'left') this.outputCap.add(ending.outputBytes ?? 0);
      return ending;
    };
    const monitored = <Value>({ runId }: { runId: number }, work: Promise<Value>): Promise<Value> => {
      const claim = runner.find(runId)?.claim;
      return monitorMount(() => (claim ? pathsOfRun(claim) : []), work);
    };
    handlers.add(
      commandTask,
      (run, link) => monitored(run, commands.run(run, link)).then(countOutput),
      {
        inspect: (runId, rebooted) => commands.inspect(runId, rebooted),
        resume: (run, link) => monitored(run, commands.resume(run, link)).then(countOutput),
        canPause: () => commands.canPause(),
        setPaused: (runId, paused, lasts) => commands.setPaused(runId, paused, lasts),
        forget: (runId) => commands.forget(runId),
      },
      commands.hooks.cleanUp(),
    );
    handlers.add(
      requestTask,
      (run, link) =>
        commands.hooks
          .bracket(run, link, (runCheck) =>
            runRequest(run, this.#taskContext, runCheck, () => link.reportSending?.()),
          )
          .then(countOutput),
      undefined,
      commands.hooks.cleanUp(),
    );
  }

  /** The process ids of the keepers that have a run now. */
  keeperPids(): number[] {
    return this.#runtime.runner.runs.flatMap(({ claim }) => {
      const { takenBy } = readRecord(this.files.record(claim.runId));
      return typeof takenBy === 'object' ? [takenBy.pid] : [];
    });
  }

  /** Disconnects from the keepers. Their commands keep running. */
  close(): void {
    this.#commands.close();
  }
}
