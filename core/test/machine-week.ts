import { DAY, MINUTE, WEEK_STEP_MS, type MachineState } from '../src/contract/index.ts';
import { stepAt } from '../src/features/week/steps.ts';
import { addSteps } from '../src/features/week/store.ts';
import { createWorld, type World } from './world.ts';

/** `day` counts back from today, which is 0. `hour` is in UTC, with a fraction. */
export type Routine = (time: { day: number; weekday: number; hour: number }) => MachineState | null;

/** On weekdays it is in use from 09:00 to 18:00, but idle from 12:00 to 13:00. Otherwise it is asleep. */
export const OFFICE: Routine = ({ weekday, hour }) => {
  if (weekday % 6 === 0 || hour < 9 || hour >= 18) return 'asleep';
  return hour >= 12 && hour < 13 ? 'idle' : 'in-use';
};

/** A world at noon on Tuesday 2 March 2027, or at `now`, whose record has this many days of a routine. */
export function createRecorded(routine: Routine, days = 30, now = '2027-03-02T12:00:00Z'): World {
  const world = createWorld();
  const { clock, runtime } = world;
  clock.jump(Date.parse(now) - clock.now());
  const first = stepAt(clock.now() - days * DAY);
  const states = Array.from({ length: stepAt(clock.now()) - first }, (_, index) => {
    const at = (first + index) * WEEK_STEP_MS;
    const day = Math.floor(clock.now() / DAY) - Math.floor(at / DAY);
    return routine({ day, weekday: new Date(at).getUTCDay(), hour: (at % DAY) / MINUTE / 60 });
  });
  addSteps(runtime.catalog, { first, states });
  return world;
}
