import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { listCgroup } from './cgroup.ts';
import { inNewScope, type ScopeDefinition } from './manager.ts';

const HOLDER_EXIT_MS = 1000;

/**
 * A scope that is held open by a `cat` that reads a pipe from this process. systemd would otherwise remove the cgroup
 * with the run's last process, before its usage and the cause of its end could be read.
 */
export interface OpenScope {
  folder: string;
  holderPid: number;
  /** Ends the holder, and says whether it had been killed, which shows that the whole scope was. */
  wasKilled: () => Promise<boolean>;
  /** The scope lasts for as long as other processes are in it. */
  close: () => void;
}

export interface ScopeOpening {
  manager: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function openScope(
  definition: ScopeDefinition,
  { manager, env, timeoutMs, signal }: ScopeOpening,
): Promise<OpenScope | 'refused' | 'silent'> {
  const folder = `${manager}/${definition.slice}/${definition.unit}`;
  const holder = spawn(...inNewScope(definition, ['cat']), {
    env,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const holderPid = holder.pid;
  if (holderPid === undefined) return once(holder, 'error').then(() => 'refused');
  holder.on('error', () => {}).stdin.on('error', () => {});

  // The manager sets the limits before it moves the holder. Waiting for the holder itself to speak would take long
  // under a low weight or quota.
  for (let waitedMs = 0; !listCgroup(folder).includes(holderPid);) {
    if (holder.exitCode !== null || holder.signalCode !== null) return 'refused';
    if (signal.aborted || waitedMs >= timeoutMs) {
      holder.kill('SIGKILL');
      return signal.aborted ? 'refused' : 'silent';
    }
    const pauseMs = Math.max(2, waitedMs / 10);
    await sleep(pauseMs);
    waitedMs += pauseMs;
  }
  holder.unref();
  return {
    folder,
    holderPid,
    async wasKilled() {
      holder.stdin.destroy();
      if (holder.exitCode === null && holder.signalCode === null)
        await Promise.race([once(holder, 'exit'), sleep(HOLDER_EXIT_MS)]);
      return holder.signalCode === 'SIGKILL';
    },
    close: () => void holder.stdin.destroy(),
  };
}
