import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Invocation } from '../../base/platform.ts';
import { readCgroup } from './cgroup.ts';

export const CGROUP_ROOT = '/sys/fs/cgroup';
export const APP_SLICE = 'app.slice';

/** How long work waits for the manager, before it starts without a scope. */
export const MANAGER_TIMEOUT_MS = 10_000;
/** How long the manager is then left alone, or every job of a batch would wait as long. */
export const MANAGER_REST_MS = 60_000;

/** The cgroup of the user's systemd manager. Null if there is none, or the system still uses cgroup v1. */
export function findManager(env: NodeJS.ProcessEnv): string | null {
  if (!env.XDG_RUNTIME_DIR || !existsSync(`${env.XDG_RUNTIME_DIR}/systemd/private`)) return null;
  const uid = process.getuid?.();
  const folder = `${CGROUP_ROOT}/user.slice/user-${uid}.slice/user@${uid}.service`;
  return existsSync(`${folder}/cgroup.controllers`) ? folder : null;
}

export const keeperUnit = (name: string): string => `lull-${name}.scope`;

/** The cgroup of this process, if it is a keeper that got a scope. */
export function findKeeperScope(manager: string): string | null {
  const folder = CGROUP_ROOT + (/^0::(.*)/m.exec(readCgroup('/proc/self', 'cgroup'))?.[1] ?? '');
  return folder.startsWith(`${manager}/`) && basename(folder).startsWith('lull-keeper-') ? folder : null;
}

export interface ScopeDefinition {
  unit: string;
  slice: string;
  description: string;
  properties: string[];
}

/** Runs a command in a new scope. systemd-run becomes the command, so the process id stays the same. */
export function inNewScope(scope: ScopeDefinition, command: string[]): Invocation {
  // systemd stops a whole scope when one of its processes runs out of memory, unless the scope is delegated.
  // OOMPolicy=continue would do the same, but a systemd before 253 refuses it for a scope.
  const properties = ['Delegate=memory', ...scope.properties].map((each) => `--property=${each}`);
  const names = [`--unit=${scope.unit}`, `--slice=${scope.slice}`, `--description=${scope.description}`];
  return [
    'systemd-run',
    ['--user', '--scope', '--quiet', '--collect', ...names, ...properties, '--', ...command],
  ];
}
