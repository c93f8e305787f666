import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RUNTIME } from './checkout.js';
import { announce, SetupError } from './messages.js';

const LOCK = join(RUNTIME, 'setup.lock');
const POLL_MS = 250;
const MAX_WAIT_MS = 30 * 60_000;

/**
 * Runs `work` under a lock, so that `npm start` and `npm test` in two terminals never install or build at once.
 *
 * @template T
 * @param {() => T} work
 * @returns {Promise<T>}
 */
export async function withSetupLock(work) {
  for (let waitedMs = 0; !tryLock(); waitedMs += POLL_MS) {
    if (waitedMs === POLL_MS) announce(`Waiting for another set-up, which holds ${LOCK}`);
    if (waitedMs >= MAX_WAIT_MS) {
      throw new SetupError(
        `Another set-up did not finish. If none is running, delete ${LOCK} and try again.`,
      );
    }
    await sleep(POLL_MS);
  }
  try {
    return work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}

function tryLock() {
  try {
    mkdirSync(RUNTIME, { recursive: true });
    if (isAbandoned()) rmSync(LOCK, { force: true });
    writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw new SetupError(`Set-up cannot write to ${RUNTIME} (${String(error)}). Run it as a user who can.`);
  }
}

function isAbandoned() {
  try {
    const ageMs = Date.now() - statSync(LOCK).mtimeMs;
    // After a restart the holder's id may belong to another process.
    if (ageMs > uptime() * 1000) return true;
    const holder = Number(readFileSync(LOCK, 'utf8'));
    // The file is empty between its creation and its first write.
    if (!holder) return ageMs > 5000;
    process.kill(holder, 0);
    return holder === process.pid;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
