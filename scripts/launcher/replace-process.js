import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** @import { ChildProcess } from 'node:child_process' */

/** @type {NodeJS.Signals[]} */
const RELAYED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGWINCH'];

/**
 * Emulates exec, which Node 20 lacks. The program gets this process's stdio and signals, and when either
 * process ends, so does the other. Rejects if the program cannot be started.
 *
 * @param {string} file
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, echoMs?: number }} [options]
 *   A signal that repeats within `echoMs` is relayed once.
 * @returns {Promise<never>}
 */
export async function replaceProcess(file, args, { echoMs = 0, ...options } = {}) {
  if (process.platform === 'win32') {
    // The console gives Ctrl-C to both processes, and Windows ends a child with its parent.
    process.on('SIGINT', () => {});
    const [code] = await once(spawn(file, args, { ...options, stdio: 'inherit' }), 'exit');
    process.exit(code ?? 1);
  }

  const watchdog = startWatchdog();
  // The listeners are added first, or a signal could end this process while the child is starting.
  for (const signal of RELAYED) {
    let relayedAt = -Infinity;
    process.on(signal, () => {
      if (performance.now() - relayedAt < echoMs) return;
      relayedAt = performance.now();
      child.kill(signal);
    });
  }
  // In this process's group the child would get Ctrl-C twice: from the terminal, and relayed.
  const child = spawn(file, args, { ...options, stdio: 'inherit', detached: true });
  if (child.pid !== undefined) watchdog.stdin.write(`${child.pid}\n`);
  suspendTogether(child);

  const [code, signal] = await once(child, 'exit').finally(() => watchdog.kill('SIGKILL'));
  return signal === null ? process.exit(code) : exitWithSignal(signal);
}

/**
 * Reads a process id, and kills that process when the pipe closes. It is a process of its own because
 * SIGKILL runs no handler here, and a busy child would not notice a closed pipe.
 */
function startWatchdog() {
  const watchdog = spawn('/bin/sh', ['-c', 'read pid || exit; read _; kill -9 "$pid"'], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watchdog.stdin.on('error', () => {});
  return watchdog;
}

/** @param {ChildProcess} child */
function suspendTogether(child) {
  process.once('SIGTSTP', () => {
    // The kernel discards SIGTSTP for a process that leads its own session.
    child.kill('SIGSTOP');
    // With no listener left, this call suspends the process and returns on `fg` or `bg`.
    process.kill(process.pid, 'SIGTSTP');
    suspendTogether(child);
    child.kill('SIGCONT');
  });
}

/**
 * @param {NodeJS.Signals} signal
 * @returns {never}
 */
function exitWithSignal(signal) {
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node survives some signals, such as SIGPIPE.
  process.exit(128 + constants.signals[signal]);
}
