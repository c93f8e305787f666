import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { LullError, SECOND, type Sensors } from '../../contract/index.ts';
import { withoutDescriptors } from '../../platform/descriptors.ts';
import { driveOf, isPresent } from '../../platform/drives.ts';
import { answers, hasNetwork } from '../../platform/network.ts';
import { killGroup } from '../../platform/process-tree.ts';
import { isForCmd } from '../../platform/programs.ts';
import type { Need } from '../../queue/need.ts';
import { afterAwake, type Clock } from '../../timers/clock.ts';
import { planLaunch } from '../../tasks/command/launch.ts';
import type { LoginEnvironment } from '../../tasks/command/login-environment.ts';
import { expandHome } from '../../readers/paths.ts';

const CHECK_WITHIN_MS = 30 * SECOND;

/** Reads a need that the contract has checked. A path or a check is taken in the job's folder. */
export function parseNeed(text: string, cwd: string, searchPath: string | undefined): Need {
  const argument = text.slice(text.indexOf(':') + 1);
  if (text === 'ac' || text === 'online') return { type: text };
  if (text.startsWith('check:')) return { type: 'check', line: argument, cwd, path: searchPath };
  if (text.startsWith('path:')) {
    const path = resolve(cwd, expandHome(argument));
    return { type: 'path', path, ...(driveOf(path) === path && { mounted: true }) };
  }
  const port = Number(argument.slice(argument.lastIndexOf(':') + 1));
  if (port < 1 || port > 65_535)
    throw new LullError('invalid', `The need "${text}" has no usable port.`, 'Give one from 1 to 65535.');
  const host = argument.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  if (/^[^\s/[\]]+$/.test(host)) return { type: 'online', host, port };
  throw new LullError(
    'invalid',
    `The need "${text}" has no usable host.`,
    'Write it like online:nas.local:445.',
  );
}

export interface ProbeParts {
  clock: Clock;
  login: LoginEnvironment;
  power: Sensors['power'];
  stopping: AbortSignal;
}

async function runCheck(
  { line, cwd, path }: Extract<Need, { type: 'check' }>,
  { clock, login, stopping }: ProbeParts,
): Promise<boolean> {
  const sources = { login: await login.read(0), fromFile: {}, own: { LULL_RUN: 'check' } };
  const { program, args, env } = planLaunch({ command: line, cwd, path }, sources);
  stopping.throwIfAborted();
  const child = spawn(...withoutDescriptors(program, args), {
    cwd,
    env,
    stdio: 'ignore',
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: isForCmd(args),
  });
  const end = (): void => {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    killGroup(child.pid);
  };
  const cancelTimeout = afterAwake(clock, CHECK_WITHIN_MS, end);
  stopping.addEventListener('abort', end);
  try {
    return (await once(child, 'exit'))[0] === 0;
  } finally {
    cancelTimeout();
    stopping.removeEventListener('abort', end);
  }
}

/** A rejection counts as unmet. */
export async function probeNeed(need: Need, parts: ProbeParts): Promise<boolean> {
  switch (need.type) {
    case 'ac':
      return parts.power() === 'mains';
    case 'online':
      return need.host && need.port ? answers(need.host, need.port) : hasNetwork();
    case 'path':
      return isPresent(need.path, need.mounted === true);
    case 'check':
      return runCheck(need, parts);
  }
}
