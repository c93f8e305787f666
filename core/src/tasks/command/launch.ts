import { delimiter } from 'node:path';
import type { CommandPayload } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import { secretValues } from '../../readers/secret-values.ts';
import type { Launch } from '../keeper-client/protocol.ts';
import { explainBashCommand } from './bash-syntax.ts';
import { commandFor, fileVariables, itemIn } from './placeholders.ts';
import { resolveExpectations } from './resolve-expectations.ts';
import { shellInvocation } from './shell-options.ts';

export interface LaunchSources {
  login: Variables;
  fromFile: Variables;
  /** The `LULL_` variables that describe the run. `{out}` stands for its `LULL_OUT`. */
  own: Variables & { LULL_RUN: string };
}

export function planLaunch(payload: CommandPayload, { login, fromFile, own }: LaunchSources): Launch {
  const {
    command,
    shell: _shell,
    pipefail: _pipefail,
    errexit: _errexit,
    file,
    line: _line,
    colsep: _colsep,
    out: _out,
    replaces: _replaces,
    path,
    env: given,
    timeoutMs,
    stdin: _stdin,
    envFile: _envFile,
    before: _before,
    finally: _finally,
    onSuccess: _onSuccess,
    onFailure: _onFailure,
    hookTimeoutMs: _hookTimeoutMs,
    ...options
  } = payload;
  const item = itemIn(payload, own.LULL_OUT);
  const variables = fileVariables(item);
  const folders = [path, login.PATH].flatMap((each) => each?.split(delimiter) ?? []).filter(Boolean);
  const env = {
    ...login,
    PATH: [...new Set(folders)].join(delimiter) || platform.defaultPath,
    PWD: payload.cwd,
    ...fromFile,
    ...given,
    ...variables,
    ...own,
  };
  const filled = Object.keys(variables).length > 0 ? commandFor(command, item) : command;
  const [program = '', ...args] = typeof filled === 'string' ? shellInvocation(filled, payload, env) : filled;
  return {
    ...options,
    ...(payload.expect && { expect: resolveExpectations(payload, own.LULL_OUT_FINAL) }),
    program,
    args,
    isShell: typeof command === 'string',
    needsBash: explainBashCommand(payload),
    env,
    marker: `LULL_RUN=${own.LULL_RUN}`,
    secrets: secretValues(fromFile),
    stampFile: file?.path,
    timeoutMs: timeoutMs ?? null,
  };
}
