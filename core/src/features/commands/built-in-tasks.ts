import { join } from 'node:path';
import type { Sensors } from '../../contract/index.ts';
import type { Ending } from '../../queue/outcome.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { commandTask } from '../../tasks/command/command-task.ts';
import { Commands, type TaskSurroundings } from '../../tasks/command/commands.ts';
import { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import { requestTask, runRequest } from '../../tasks/http/request-task.ts';
import { readRecord } from '../../tasks/keeper-client/run-record.ts';
import { probeNeed } from '../needs/probe.ts';
import { RunFiles } from '../../tasks/output/run-files.ts';
import { OutputCap } from './output-cap.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

export interface BuiltInTasks {
  files: RunFiles;
  outputCap: OutputCap;
  login: LoginEnvironment;
  /** Of the keepers that have a run now. */
  keeperPids: () => number[];
  close: () => void;
}

export interface BuiltInOptions {
  home: string;
  /** The environment that Lull was started with. */
  env: NodeJS.ProcessEnv;
  power: Sensors['power'];
  outputCapBytes?: number | undefined;
}

/** Registers the handlers of commands and requests, and the probes of their needs. */
export function addBuiltInTasks(
  runtime: Runtime,
  { home, env, power, outputCapBytes }: BuiltInOptions,
): BuiltInTasks {
  const { catalog, clock, handlers } = runtime;
  const files = new RunFiles(join(home, 'runs', catalog.id()));
  const login = new LoginEnvironment(env, clock);
  const around: TaskSurroundings = {
    home,
    files,
    clock,
    login,
    isIdleQueue: (name) => findQueue(runtime.context, name)?.when === 'idle',
    results: ({ workflowId }) => runtime.context.workflows.results(workflowId),
    onOutput: () => catalog.mark('output'),
  };
  const outputCap = new OutputCap(runtime, files, outputCapBytes);
  const counted = <Carry>(ending: Ending<Carry> | 'left'): Ending<Carry> | 'left' => {
    if (ending !== 'left') outputCap.add(ending.outputBytes ?? 0);
    return ending;
  };

  const commands = new Commands(around);
  handlers.add(commandTask, (run) => commands.run(run).then(counted), {
    inspect: (runId, rebooted) => commands.inspect(runId, rebooted),
    resume: (run) => commands.resume(run).then(counted),
    setPaused: (runId, paused) => commands.setPaused(runId, paused),
    forget: (runId) => commands.forget(runId),
  });
  handlers.add(requestTask, (run) => runRequest(run, around).then(counted));
  runtime.needs.probe = (need) => probeNeed(need, { clock, login, power, stopping: runtime.stopping });

  const keeperPids = (): number[] =>
    runtime.runner.runs.flatMap(({ claim }) => {
      const { takenBy } = readRecord(files.record(claim.runId));
      return typeof takenBy === 'object' ? [takenBy.pid] : [];
    });
  return { files, outputCap, login, keeperPids, close: () => commands.close() };
}
