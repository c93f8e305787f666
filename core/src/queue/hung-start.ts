import { SECOND } from '../contract/index.ts';
import { driveOf } from '../platform/user-files/drives.ts';
import { HungMountError } from '../platform/user-files/hung-mounts.ts';
import type { StoredEnding } from './outcome.ts';

/** Only a worker's job waits this long, since the engine cannot see when that machine's mount answers. */
const TRY_AGAIN_MS = 15 * SECOND;

/** The ending of a run whose handler threw because a mount does not answer. It uses no attempt. */
export function snoozeIfHung(error: unknown, now: number, payload?: unknown): StoredEnding | null {
  if (!(error instanceof HungMountError)) return null;
  const reason = `The drive or share at ${error.mount} did not answer, so it did not start`;
  const { cwd } = (payload ?? {}) as { cwd?: unknown };
  const hungMount = {
    path: error.mount,
    holdsFolder: typeof cwd === 'string' && driveOf(cwd) === error.mount,
  };
  return { type: 'snooze', until: now + TRY_AGAIN_MS, hungMount, reason };
}
