import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { watchCpu } from './cpu-quiet.ts';
import { isService } from './linux/cpu.ts';
import { readCharge, readPower } from './linux/power.ts';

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

test.each<[number | null, Record<string, string | number>]>([
  [null, {}],
  [null, { 'mouse/type': 'Battery', 'mouse/scope': 'Device', 'mouse/capacity': 5 }],
  [null, { 'B/type': 'Battery' }],
  [null, { 'B/type': 'Battery', 'B/capacity': 'full' }],
  [0, { 'B/type': 'Battery', 'B/capacity': 0 }],
  [100, { 'B/type': 'Battery', 'B/capacity': 104 }],
  [39, { 'B/type': 'Battery', 'B/charge_now': 399, 'B/charge_full': 1000 }],
  [
    30,
    {
      'A/type': 'Battery',
      'A/capacity': 90,
      'A/energy_full': 1,
      'B/type': 'Battery',
      'B/capacity': 10,
      'B/energy_full': 3,
    },
  ],
  [90, { 'A/type': 'Battery', 'A/capacity': 90, 'B/type': 'Battery', 'B/capacity': 0, 'B/present': 0 }],
])('the charge is %s with the supplies %j', (expected, files) => {
  const sandbox = createSandbox();
  for (const [name, value] of Object.entries(files)) sandbox.write(name, `${value}\n`);
  expect(readCharge(sandbox.work)).toBe(expected);
});

test("a busy daemon keeps work from starting, but only a person's program stops it", () => {
  const cpu = { cores: 2, busy: 0, own: 0, services: 0 };
  let [now, isRunning] = [0, false];
  const read = watchCpu(
    () => now,
    () => ({ ...cpu }),
    () => isRunning,
  );
  function pass(ms: number, serviceCores: number, otherCores: number): number {
    for (const end = now + ms; now < end; read()) {
      now += 400;
      cpu.services += 40 * serviceCores;
      cpu.busy += 40 * (serviceCores + otherCores);
    }
    return read().idleMs;
  }
  expect(pass(4000, 1, 0)).toBe(0);
  const quietMs = pass(4000, 0, 0);
  isRunning = true;
  expect(pass(4000, 1.5, 0.2)).toBe(quietMs + 4000);
  // The next job of a batch must not wait because of what the last one made the daemon do.
  isRunning = false;
  expect(pass(2000, 0, 0)).toBe(quietMs + 6000);
  isRunning = true;
  expect(pass(2000, 1, 1)).toBe(0);
});

const USER = '0::/user.slice/user-1000.slice';
test.each([
  [true, 0, '0::/system.slice/docker-1f.scope', true],
  [true, 1000, `${USER}/user@1000.service/user.slice/libpod-1f.scope/container`, false],
  [true, 1000, `${USER}/user@1000.service/app.slice/postgres.service`, false],
  [true, 104, '0::/', false],
  [false, 0, `${USER}/session-3.scope`, true],
  [false, 1000, `${USER}/session-3.scope`, false],
  [false, 1001, '0::/docker/1f', false],
])('it is %s that a process of user %i in %s is a service', (expected, uid, groups, hasTerminal) => {
  const lull = { uid: 1000, groups: '0::/docker/1f', hasTerminal: false };
  expect(isService({ uid, groups, hasTerminal }, lull)).toBe(expected);
});
