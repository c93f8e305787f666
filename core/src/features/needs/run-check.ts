import { spawn } from 'node:child_process';
import { formatDuration, SECOND, type NeedProbes } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { planShellSpawn } from '../../platform/spawn-plan.ts';
import { checkStart } from '../../platform/user-files/program-start.ts';
import { BRIEFLY, monitorMount } from '../../platform/user-files/user-files.ts';
import { readEnvFile } from '../../readers/env-file.ts';
import { planLaunch } from '../../tasks/command/launch.ts';
import type { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import {
  describeSpawnFailure,
  describeUnstartable,
  PROGRAM_NOT_FOUND,
} from '../../tasks/command/start-failure.ts';
import type { Launch } from '../../tasks/keeper-client/protocol.ts';
import { afterAwake, type Clock } from '../../timers/clock.ts';

const CHECK_TIMEOUT_MS = 30 * SECOND;

/** What a shell's own exit codes mean. */
const SHELL_FAILURES: Record<number, string> = {
  126: 'A program in it may not be run (exit code 126)',
  127: 'A program in it was not found (exit code 127)',
};

export interface CheckParts {
  clock: Clock;
  home: string;
  login: LoginEnvironment;
  stopping: AbortSignal;
}

/** Does not wait for a check that it has killed, since one that is stuck on a share may never end. */
async function runToExit(launch: Launch, { clock, stopping }: CheckParts): Promise<number | null | 'killed'> {
  const { program, args, cwd, env } = planShellSpawn(launch, launch.startsIndirectly);
  const child = spawn(...platform.withoutDescriptors(program, args), {
    cwd,
    env,
    stdio: 'ignore',
    ...platform.spawnOptions(args, true),
  });
  const killed = Promise.withResolvers<['killed']>();
  const kill = (): void => {
    if (child.pid === undefined) return;
    platform.killGroup(child.pid);
    child.unref();
    killed.resolve(['killed']);
  };
  const cancelTimeout = afterAwake(clock, CHECK_TIMEOUT_MS, kill);
  stopping.addEventListener('abort', kill);
  try {
    return (await Promise.race([platform.awaitExit(child), killed.promise]))[0];
  } finally {
    cancelTimeout();
    stopping.removeEventListener('abort', kill);
  }
}

/** Whether the line exits 0. Rejects with the reason if it could not give an answer. */
export async function runCheck(
  { line, cwd, path, env, envFile }: Parameters<NeedProbes['runCheck']>[0],
  parts: CheckParts,
): Promise<boolean> {
  const sources = {
    login: await parts.login.read(0),
    fromFile: await readEnvFile(envFile, BRIEFLY),
    own: { LULL_HOME: parts.home, LULL_RUN: 'check' },
  };
  const launch = planLaunch({ command: line, cwd, path, env }, sources);
  const explain = async (error: unknown): Promise<never> => {
    throw new Error((await describeSpawnFailure(launch, error)).reason);
  };
  const start = await checkStart(launch);
  if (start === 'ENOENT' || start === 'EACCES')
    throw new Error((await describeUnstartable(launch, start)).reason);
  parts.stopping.throwIfAborted();

  const exit = runToExit({ ...launch, startsIndirectly: start === 'indirect' }, parts);
  const code = await monitorMount(cwd, exit).catch(explain);
  if (code === 'killed') throw new Error(`It did not end within ${formatDuration(CHECK_TIMEOUT_MS)}`);
  if (code === PROGRAM_NOT_FOUND && launch.needsBash) throw new Error(launch.needsBash);
  if (code !== null && code in SHELL_FAILURES) throw new Error(SHELL_FAILURES[code]);
  return code === 0;
}
