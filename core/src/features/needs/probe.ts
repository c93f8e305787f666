import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isNeedMet, SECOND, type Need, type NeedProbes, type Sensors } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { isPresent } from '../../platform/user-files/drives.ts';
import { isPortOpen } from '../../platform/network.ts';
import { afterAwake, type Clock } from '../../timers/clock.ts';
import { planLaunch } from '../../tasks/command/launch.ts';
import type { LoginEnvironment } from '../../tasks/command/login-environment.ts';

const CHECK_TIMEOUT_MS = 30 * SECOND;

export interface ProbeParts {
  clock: Clock;
  login: LoginEnvironment;
  power: Sensors['power'];
  stopping: AbortSignal;
}

async function runCheck(
  { line, cwd, path }: Parameters<NeedProbes['runCheck']>[0],
  { clock, login, stopping }: ProbeParts,
): Promise<boolean> {
  const sources = { login: await login.read(0), fromFile: {}, own: { LULL_RUN: 'check' } };
  const { program, args, env } = planLaunch({ command: line, cwd, path }, sources);
  stopping.throwIfAborted();
  const child = spawn(...platform.withoutDescriptors(program, args), {
    cwd,
    env,
    stdio: 'ignore',
    ...platform.spawnOptions(args, true),
  });
  const kill = (): void => {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    platform.killGroup(child.pid);
  };
  const cancelTimeout = afterAwake(clock, CHECK_TIMEOUT_MS, kill);
  stopping.addEventListener('abort', kill);
  try {
    return (await once(child, 'exit'))[0] === 0;
  } finally {
    cancelTimeout();
    stopping.removeEventListener('abort', kill);
  }
}

/** Probes a need on this machine. A rejection counts as unmet. */
export function probeNeed(need: Need, parts: ProbeParts): Promise<boolean> {
  return isNeedMet(need, {
    isOnMains: () => parts.power() === 'mains',
    hasNetwork: platform.hasNetwork,
    canConnect: isPortOpen,
    isPathPresent: isPresent,
    runCheck: (check) => runCheck(check, parts),
  });
}
