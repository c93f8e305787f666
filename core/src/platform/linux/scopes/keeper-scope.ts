import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import type { Invocation } from '../../base/platform.ts';
import type { KeeperContainer } from '../../base/run-container.ts';
import { listCgroup } from './cgroup.ts';
import { ENV } from './enter-scope.ts';
import { APP_SLICE, inNewScope, keeperUnit, MANAGER_REST_MS, MANAGER_TIMEOUT_MS } from './manager.ts';

/** A scope for a keeper, so that it ends neither with the app or terminal that started it, nor with the login. */
export function planKeeperScope(manager: string, name: string, [program, args]: Invocation): KeeperContainer {
  const unit = keeperUnit(name);
  // The words go in variables, because some versions of systemd-run expand a dollar in an argument.
  const env = Object.fromEntries([program, ...args].map((word, index) => [`LULL_WORD_${index}`, word]));
  const words = Object.keys(env).map((variable) => `"$${variable}"`);
  // Commands enter their scopes through `env -S`. Where there is none this fails, and no scopes are used.
  const command = ['/bin/sh', '-c', `exec ${ENV} -S -- ${words.join(' ')}`];
  const description = 'Lull, the keeper of running commands';
  return {
    invocation: inNewScope({ unit, slice: APP_SLICE, description, properties: [] }, command),
    env,
    holds: (pid) => listCgroup(`${manager}/${APP_SLICE}/${unit}`).includes(pid),
    timeoutMs: MANAGER_TIMEOUT_MS,
    restMs: MANAGER_REST_MS,
  };
}

/** Whether the manager is stopping the scope, and so has sent TERM to every process in it. False if it does not say. */
export function isStopping(folder: string, env: NodeJS.ProcessEnv): boolean {
  const args = ['--user', 'is-active', basename(folder)];
  const { stdout } = spawnSync('systemctl', args, { env, encoding: 'utf8', timeout: MANAGER_TIMEOUT_MS });
  return stdout?.trim() === 'deactivating';
}
