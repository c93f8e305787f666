import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { createSandbox } from '../../test/world.ts';
import { platform } from './current.ts';

test("the processor time of a child's child counts as Lull's own, also once it has ended", async () => {
  const burn = 'while (process.cpuUsage().user < 300_000);';
  const before = platform.sampleCpu([process.pid])?.own ?? NaN;
  await once(spawn('sh', ['-c', '"$0" -e "$1"; true', process.execPath, burn]), 'exit');
  expect((platform.sampleCpu([process.pid])?.own ?? NaN) - before).toBeGreaterThanOrEqual(28);
});

test('where the system cannot keep the machine awake, the lock is not reported as held', async () => {
  vi.stubEnv('PATH', createSandbox().work);
  const hold = platform.inhibitSleep({});
  vi.unstubAllEnvs();
  await expect.poll(() => hold.held()).toBe(false);
  hold.release();
});
