import { DAY, MINUTE, SECOND } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { beginHistory } from './history.ts';
import { ZONES } from './zones.ts';

const NIGHTS = 40;
const MIB = 1024 ** 2;

/**
 * Forty nights of four schedules. Of the minutes that each takes, `photos` has tripled of late, `mail` has crept up,
 * `archive` is the longest and steady, and `report` had one long night and fails on the last.
 */
const MINUTES: Record<string, (night: number) => number> = {
  archive: () => 30,
  mail: (night) => 2 + night / 10,
  photos: (night) => (night < NIGHTS - 3 ? 4 : 12.4),
  report: (night) => (night === NIGHTS - 2 ? 5 : 1),
};

export async function liveWithSlowing(sandbox: Sandbox): Promise<void> {
  const past = beginHistory(sandbox, NIGHTS * DAY);
  for (const name of Object.keys(MINUTES)) {
    const job = { command: 'true', cwd: sandbox.work, timeoutMs: 90 * MINUTE, attempts: 2 };
    await past.call('schedules.add', { name, cron: '@on path:/media/Lull', tz: ZONES.schedule, job });
  }
  for (let night = 0; night < NIGHTS; night += 1) {
    for (const [name, minutesOf] of Object.entries(MINUTES)) {
      const activeMs = Math.round(minutesOf(night) * MINUTE);
      const figures = { activeMs, cpuMs: (20 + (night % 4)) * SECOND, peakBytes: (200 + night) * MIB };
      const fails = name === 'report' && [20, NIGHTS - 1].includes(night);
      await past.endRun(
        name,
        fails ? { type: 'abandon', reason: 'No space', ...figures } : { type: 'done', ...figures },
      );
    }
    past.sleep(DAY - MINUTE);
  }
  await past.stop();
}
