import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { IdleReading, Power } from '../src/contract/index.ts';
import { createTestClock, type TestClock } from '../src/timers/test-clock.ts';
import { startHosted, type Hosted } from './hosted.ts';
import { START } from './world.ts';

/** What the system would report. A test changes it. */
export interface Desk {
  source: IdleReading['source'];
  inputAt: number;
  locked: boolean;
  power: Power;
  probes: number;
  holds: number;
}

export interface AtDesk extends Hosted {
  clock: TestClock;
  desk: Desk;
  /** Lets test time pass in small steps until real processes and files have brought about what is asked. */
  eventually: <Value>(
    read: () => Value | Promise<Value>,
    stepMs?: number,
  ) => ReturnType<typeof expect.poll<Value>>;
}

/** A host whose user has just touched the machine. */
export async function startAtDesk(start = START): Promise<AtDesk> {
  const clock = createTestClock(start);
  const desk: Desk = { source: 'input', inputAt: start, locked: false, power: 'mains', probes: 0, holds: 0 };
  const hosted = await startHosted({
    clock,
    sensors: {
      idle: () => (
        (desk.probes += 1),
        { source: desk.source, idleMs: clock.now() - desk.inputAt, locked: desk.locked }
      ),
      power: () => ((desk.probes += 1), desk.power),
      keepAwake: () => ((desk.holds += 1), { held: () => true, release: () => void (desk.holds -= 1) }),
    },
  });
  await clock.advance(0);
  return {
    ...hosted,
    clock,
    desk,
    eventually: (read, stepMs = 100) => expect.poll(() => clock.advance(stepMs).then(read)),
  };
}

export function isStopped(pid: number): boolean {
  return /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}
