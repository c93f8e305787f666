import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../../test/world.ts';
import { ScopeUsage } from './scope-usage.ts';

const MB = 2 ** 20;

test.each([
  ['memory that is still held', { anon: 50, file: 0, peak: 50, faulted: 50 }, 50],
  ['memory that was freed before the reading', { anon: 1, file: 0, peak: 80, faulted: 90 }, 80],
  ['cached files', { anon: 5, file: 500, peak: 505, faulted: 900 }, 5],
  ['a file that was deleted before the reading', { anon: 1, file: 0, peak: 500, faulted: 2 }, 2],
])('the peak of a cgroup with %s is what the job needed', (_, { anon, file, peak, faulted }, expected) => {
  const sandbox = createSandbox();
  sandbox.write('memory.stat', `anon ${anon * MB}\nfile ${file * MB}\npgfault ${faulted * 256}\n`);
  sandbox.write('memory.peak', `${peak * MB}\n`);
  expect(new ScopeUsage(sandbox.work).read().peakBytes).toBe(expected * MB);
});

test("processor time is the run's own, also from before its move, and outlasts the cgroup", () => {
  const sandbox = createSandbox();
  sandbox.write('cpu.stat', 'usage_usec 3000\n');
  const usage = new ScopeUsage(sandbox.work, 900);
  sandbox.write('cpu.stat', 'usage_usec 103000\n');
  expect(usage.read().cpuMs).toBe(1000);
  rmSync(sandbox.path('cpu.stat'));
  expect(usage.read().cpuMs).toBe(1000);
});
