import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { MockCompositor } from '../../../test/compositor.ts';
import { MockDesktop } from '../../../test/desktop-services.ts';
import { MINUTE, type MachineState } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { completeSensors } from '../sensors/sensors.ts';
import { readUse } from './read-use.ts';

test('one reading a step tells idle from in use on Wayland, and with no desktop it claims neither', async () => {
  const { sandbox, runtimeFolder } = await MockDesktop.start();
  const clock = createTestClock();
  const sensors = completeSensors({ env: sandbox.env }, clock);
  onTestFinished(() => sensors.desktop?.close());
  // Each answer of the desktop shows that it has every earlier request, and has sent what was due.
  async function pass(ms: number): Promise<void> {
    // An answer that waits for the clock would never come.
    await Promise.race([sensors.desktop?.inspect(), sleep(100)]);
    await clock.advance(ms);
  }
  async function after(ms: number): Promise<MachineState | undefined> {
    await clock.advance(ms);
    let use: MachineState | undefined;
    void readUse(sensors, clock, new AbortController().signal).then((read) => (use = read));
    await expect.poll(() => pass(200).then(() => use), { interval: 1 }).toBeDefined();
    return use;
  }

  expect(await after(5 * MINUTE)).toBe('running');
  const wayland = await MockCompositor.start(join(runtimeFolder, 'wayland-0'), clock, {
    globals: { ext_idle_notifier_v1: 1 },
  });
  await after(5 * MINUTE);
  expect(await after(5 * MINUTE)).toBe('idle');
  await clock.advance(MINUTE);
  wayland.input();
  expect(await after(4 * MINUTE)).toBe('in-use');
  expect(await after(5 * MINUTE)).toBe('idle');
});
