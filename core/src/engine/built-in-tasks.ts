import { join } from 'node:path';
import type { Ending } from '../queue/outcome.ts';
import { commandTask } from '../tasks/command/command-task.ts';
import { Commands, type TaskSurroundings } from '../tasks/command/commands.ts';
import { requestTask, runRequest } from '../tasks/http/request-task.ts';
import { RunFiles } from '../tasks/run-files.ts';
import { OutputCap } from './output-cap.ts';
import type { System } from './system.ts';

export interface BuiltInTasks {
  files: RunFiles;
  outputCap: OutputCap;
  close: () => void;
}

export interface BuiltInOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  outputCapBytes?: number | undefined;
}

/** Registers the handlers of commands and requests. */
export function addBuiltInTasks(system: System, { home, env, outputCapBytes }: BuiltInOptions): BuiltInTasks {
  const { catalog, clock, handlers } = system;
  const files = new RunFiles(join(home, 'runs', catalog.id()));
  const around: TaskSurroundings = { home, files, clock, env, onOutput: () => catalog.mark('output') };
  const outputCap = new OutputCap(system, files, outputCapBytes);
  const counted = <Carry>(ending: Ending<Carry> | 'left'): Ending<Carry> | 'left' => {
    if (ending !== 'left') outputCap.add(ending.outputBytes ?? 0);
    return ending;
  };

  const commands = new Commands(around);
  handlers.add(commandTask, (run) => commands.run(run).then(counted), {
    inspect: (runId, rebooted) => commands.inspect(runId, rebooted),
    resume: (run) => commands.resume(run).then(counted),
    forget: (runId) => commands.forget(runId),
  });
  handlers.add(requestTask, (run) => runRequest(run, around).then(counted));
  return { files, outputCap, close: () => commands.close() };
}
