import { delimiter } from 'node:path';
import type { CommandPayload } from '../../contract/index.ts';
import { cmdArguments } from '../../platform/programs.ts';
import type { Launch } from '../keeper-client/protocol.ts';
import type { Variables } from './login-shell.ts';
import { commandFor, fileVariables } from './placeholders.ts';

export interface LaunchSources {
  login: Variables;
  fromFile: Variables;
  /** What Lull tells the command about its run. */
  own: Variables & { LULL_RUN: string };
}

function toArgv({ command, shell }: CommandPayload, env: Variables): string[] {
  if (typeof command !== 'string') return command;
  if (process.platform === 'win32' && !shell) return [env.ComSpec ?? 'cmd.exe', ...cmdArguments(command)];
  // Without the space, a line that starts with a dash would be read as an option of the shell.
  return [shell ?? '/bin/sh', '-c', command.replace(/^[-+]/, ' $&')];
}

export function planLaunch(payload: CommandPayload, { login, fromFile, own }: LaunchSources): Launch {
  const { file } = payload;
  const folders = [payload.path, login.PATH].flatMap((path) => path?.split(delimiter) ?? []).filter(Boolean);
  const PATH = [...new Set(folders)].join(delimiter) || '/usr/local/bin:/usr/bin:/bin';
  const env = {
    ...login,
    PATH,
    PWD: payload.cwd,
    ...fromFile,
    ...payload.env,
    ...(file && fileVariables(file)),
    ...own,
  };
  const [program = '', ...args] = toArgv(
    { ...payload, command: file ? commandFor(payload.command, file) : payload.command },
    env,
  );
  return {
    program,
    args,
    isShell: typeof payload.command === 'string',
    cwd: payload.cwd,
    env,
    marker: `LULL_RUN=${own.LULL_RUN}`,
    secrets: Object.values(fromFile),
    stampFile: file?.path,
    timeoutMs: payload.timeoutMs ?? null,
  };
}
