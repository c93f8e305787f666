import { startHosted, type Hosted } from './hosted.ts';
import { at } from './scheduled.ts';
import type { Input } from '../src/contract/index.ts';
import { createTestClock, type TestClock } from '../src/timers/test-clock.ts';

interface Rig extends Hosted {
  clock: TestClock;
  schedule: (
    name: string,
    cron: string,
    command: string,
    more?: Partial<Input<'schedules.add'>>,
  ) => Promise<unknown>;
}

export async function hostAt(time: string): Promise<Rig> {
  const clock = createTestClock(at(time));
  const hosted = await startHosted({ clock });
  await clock.advance(0);
  const schedule: Rig['schedule'] = (name, cron, command, more) =>
    hosted.call('schedules.add', { name, cron, tz: 'UTC', job: { command }, ...more });
  return { ...hosted, clock, schedule };
}
