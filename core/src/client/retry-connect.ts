import { statSync } from 'node:fs';
import { LullError, MINUTE } from '../contract/index.ts';
import { systemClock } from '../platform/system-clock.ts';
import { delay, startStopwatch, type Clock } from '../timers/clock.ts';
import { lockFile } from './home.ts';

const MAX_PAUSE_MS = 500;

const lastTakenAt = (home: string): number | undefined =>
  statSync(lockFile(home), { throwIfNoEntry: false })?.mtimeMs;

/**
 * Repeats an attempt for as long as the data folder is held by a process that is not accepting requests yet. It gives up
 * when one process has held it for a minute, and not while several take their turns.
 */
export async function retryUntilConnected<Result>(
  home: string,
  attempt: () => Promise<Result | null>,
  clock: Clock = systemClock,
): Promise<Result> {
  const waitedMs = startStopwatch(clock);
  let turnMs = waitedMs;
  let turnTakenAt: number | undefined;
  while (turnMs() < MINUTE) {
    const result = await attempt();
    if (result !== null) return result;
    // The pauses grow, or a crowd that waits would take the processor from the one whose turn it is.
    await delay(clock, 20 + Math.random() * Math.min(60 + waitedMs() / 10, MAX_PAUSE_MS));
    const takenAt = lastTakenAt(home);
    if (takenAt !== turnTakenAt) turnMs = startStopwatch(clock);
    turnTakenAt = takenAt;
  }
  const hint = 'If a Lull process is stopped or stuck, continue or end it. Its jobs are not lost.';
  throw new LullError(
    'unavailable',
    `Another process holds ${home} and has not answered for a minute.`,
    hint,
  );
}
