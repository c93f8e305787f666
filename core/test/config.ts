import { startHosted } from './hosted.ts';
import { START } from './world.ts';
import { createTestClock } from '../src/timers/test-clock.ts';

export const CONFIG = `queues:
  heavy: { when: idle, onAc: true, concurrency: 2 }
schedules:
  backup: { cron: "0 2 * * *", queue: heavy, run: restic backup ~/café, needs: ["path:/mnt/backup/config"] }
`;

export async function startWithConfig() {
  const clock = createTestClock(START);
  const hosted = await startHosted({ clock });
  const apply = (text: string, more = {}) =>
    hosted.call('config.apply', { file: hosted.sandbox.path('lull.yaml'), text, ...more });
  return { ...hosted, clock, apply };
}
export const summary = ({ changes }: { changes: { action: string; type: string; name: string }[] }) =>
  changes.map(({ action, type, name }) => `${action} ${type} ${name}`);
