import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { watchCpu } from './cpu-quiet.ts';
import { readPower } from './linux/power.ts';

test.each<[string, Record<string, string>]>([
  ['mains', {}],
  ['mains', { 'mouse/type': 'Battery', 'mouse/scope': 'Device', 'mouse/status': 'Discharging' }],
  ['mains', { 'X/type': 'Mains', 'X/online': '0' }],
  ['mains', { 'B/type': 'Battery', 'B/status': 'Discharging', 'X/type': 'Mains', 'X/online': '1' }],
  ['mains', { 'B/type': 'Battery', 'X/type': 'Mains', 'X/online': '0', 'U/type': 'USB', 'U/online': '1' }],
  ['mains', { 'B/type': 'Battery', 'B/status': 'Charging' }],
  ['battery', { 'B/type': 'Battery', 'B/status': 'Discharging' }],
  ['battery', { 'B/type': 'Battery', 'B/status': 'Unknown', 'X/type': 'Mains', 'X/online': '0' }],
])('it is %s with the supplies %j', (expected, files) => {
  const sandbox = createSandbox();
  for (const [name, value] of Object.entries(files)) sandbox.write(name, `${value}\n`);
  expect(readPower(sandbox.work)).toBe(expected);
});

test("with no desktop, idle means that other programs leave the CPU quiet, however busy Lull's own jobs are", () => {
  const cpu = { cores: 2, busy: 0, own: 0 };
  let now = 0;
  const read = watchCpu(
    () => now,
    () => ({ ...cpu }),
  );
  function pass(ms: number, ownCores: number, otherCores: number): number {
    for (const end = now + ms; now < end; read()) {
      now += 200;
      cpu.own += 20 * ownCores;
      cpu.busy += 20 * (ownCores + otherCores);
    }
    return read().idleMs;
  }
  expect(read()).toEqual({ source: 'cpu', idleMs: 0, locked: false });
  expect(pass(10_000, 1.5, 0.4)).toBe(10_000);
  expect(pass(800, 1, 1)).toBe(0);
  now += 3_600_000;
  expect(read().idleMs).toBe(0);
  expect(
    watchCpu(
      () => now,
      () => null,
    )().source,
  ).toBe('unknown');
});
