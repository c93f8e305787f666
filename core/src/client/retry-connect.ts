import { setTimeout as sleep } from 'node:timers/promises';
import { LullError } from '../contract/index.ts';

const GIVE_UP_MS = 60_000;

/** Repeats an attempt for as long as the data folder is held by a process that does not answer yet. */
export async function untilReached<Result>(
  home: string,
  attempt: () => Promise<Result | null>,
): Promise<Result> {
  for (const startedAt = performance.now(); performance.now() - startedAt < GIVE_UP_MS;) {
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
