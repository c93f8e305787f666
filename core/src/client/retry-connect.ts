import { setTimeout as sleep } from 'node:timers/promises';
import { LullError } from '../contract/index.ts';
import { systemClock } from '../platform/system-clock.ts';
import { startStopwatch } from '../timers/clock.ts';

const TIMEOUT_MS = 60_000;

/** Repeats an attempt for as long as the data folder is held by a process that is not accepting requests yet. */
export async function retryUntilConnected<Result>(
  home: string,
  attempt: () => Promise<Result | null>,
): Promise<Result> {
  for (const elapsedMs = startStopwatch(systemClock); elapsedMs() < TIMEOUT_MS;) {
    const result = await attempt();
    if (result !== null) return result;
    await sleep(20 + Math.random() * 60);
  }
  const hint = 'If a Lull process is stopped or stuck, continue or end it. Its jobs are not lost.';
  throw new LullError(
    'unavailable',
    `Another process holds ${home} and has not answered for a minute.`,
    hint,
  );
}
