import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { IdleReading, Power } from '../src/contract/index.ts';
import { createTestClock, type TestClock } from '../src/timers/test-clock.ts';
import { startHosted, type Hosted } from './hosted.ts';
import type { Sandbox } from './sandbox.ts';
import { START } from './world.ts';

/** The values that the fake sensors return, which a test can change, and counts of their use. */
interface SensorReadings {
  source: IdleReading['source'];
  inputAt: number;
  locked: boolean;
  /** Spread over the reading of idleness. */
  desktop: Pick<IdleReading, 'inhibitors' | 'awayMs'>;
  power: Power;
  charge: number | null;
  metered: boolean | null;
  probes: number;
  holds: number;
}

export interface HostedWithSensors extends Hosted {
  clock: TestClock;
  readings: SensorReadings;
  /** Polls `read` while advancing the test clock in small steps, for results that need real processes or files. */
  eventually: <Value>(
    read: () => Value | Promise<Value>,
    stepMs?: number,
  ) => ReturnType<typeof expect.poll<Value>>;
}

/** Starts a host with fake sensors and a test clock. The last user input was at `start`. */
export async function startWithSensors(start = START, sandbox?: Sandbox): Promise<HostedWithSensors> {
  const clock = createTestClock(start);
  const readings: SensorReadings = {
    source: 'input',
    inputAt: start,
    locked: false,
    desktop: {},
    power: 'mains',
    charge: null,
    metered: null,
    probes: 0,
    holds: 0,
  };
  const hosted = await startHosted(
    {
      clock,
      sensors: {
        idle: () => (
          (readings.probes += 1),
          {
            source: readings.source,
            idleMs: clock.now() - readings.inputAt,
            locked: readings.locked,
            ...readings.desktop,
          }
        ),
        power: () => ((readings.probes += 1), readings.power),
        charge: () => readings.charge,
        metered: () => Promise.resolve(readings.metered),
        keepAwake: () => (
          (readings.holds += 1),
          { held: () => true, release: () => void (readings.holds -= 1) }
        ),
      },
    },
    sandbox,
  );
  await clock.advance(0);
  return {
    ...hosted,
    clock,
    readings,
    eventually: (read, stepMs = 100) => expect.poll(() => clock.advance(stepMs).then(read)),
  };
}

export function isStopped(pid: number): boolean {
  return /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}
