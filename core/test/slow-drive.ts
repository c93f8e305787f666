import { copyFileSync, mkdirSync, realpathSync } from 'node:fs';
import { enterMountNamespace } from './mount-namespace.ts';
import { until, type Sandbox } from './sandbox.ts';

export interface SlowDrive {
  path: string;
  /** How many flushes of it have begun. */
  flushes: () => number;
  /** Lets every flush end, from now on. With `error`, each fails as sync(1) would. */
  release: (error?: string) => void;
}

/**
 * Mounts a drive at `drive` in the work folder, whose flushes hang until it is released. No real device can be made to
 * do that without root, so the sandbox's sync(1) is wrapped.
 */
export async function mountSlowDrive(sandbox: Sandbox, skip: (why: string) => never): Promise<SlowDrive> {
  const { mount } = await enterMountNamespace(sandbox, skip);
  const [path, sync] = [sandbox.path('drive'), realpathSync('/bin/sync')];
  mkdirSync(path);
  mkdirSync(sandbox.path('real'));
  copyFileSync(sync, sandbox.path('real/sync'));
  const wrapper = `#!/bin/sh
    cd ${sandbox.work}
    if [ "$(stat -L -c %d "$2")" = "$(stat -c %d drive)" ]; then
      echo >> flushes
      ${until('released')}
      [ -s error ] && { echo "sync: error syncing '$2': $(cat error)" >&2; exit 1; }
    fi
    exec real/sync "$@"`;
  mount('-t', 'tmpfs', 'lull', path);
  mount('--bind', sandbox.write('sync', wrapper, 0o755), sync);
  return {
    path,
    flushes: () => sandbox.read('flushes').length,
    release(error = '') {
      sandbox.write('error', error);
      sandbox.write('released');
    },
  };
}
