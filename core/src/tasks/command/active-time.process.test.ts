import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import type { Job } from '../../contract/index.ts';

const span = ({ startedAt, finishedAt }: Job): number =>
  Date.parse(finishedAt ?? '') - Date.parse(startedAt ?? '');

test('the time that the engine was stopped after a command ended is not part of what it took', async () => {
  const sandbox = createSandbox();
  const engine = await sandbox.serve();
  await sandbox.json('add', '--', `echo > began; ${until('go')}`);
  await expect.poll(() => sandbox.json('show', '1')).toMatchObject({ activeAt: expect.any(String) });
  engine.kill('SIGSTOP');
  sandbox.write('go');
  await expect.poll(() => sandbox.processes().some(({ command }) => command.includes('began'))).toBe(false);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  engine.kill('SIGCONT');

  const [job] = await sandbox.json('wait', '1');
  expect(job).toMatchObject({ state: 'succeeded', activeAt: null });
  expect(job.activeMs).toBeGreaterThan(0);
  expect(span(job) - job.activeMs).toBeGreaterThan(900);
});

test('a slow profile is not part of what a job took, whether or not its command starts', async () => {
  const sandbox = createSandbox();
  writeFileSync(join(sandbox.userHome, '.profile'), 'sleep 2\n');
  const { add, finished } = await startHosted({}, sandbox);
  const ids = [await add('sleep 0.1'), await add(['no-such-program'])];
  const [ran, missing] = await Promise.all(ids.map(finished));
  expect(ran?.activeMs).toBeGreaterThanOrEqual(100);
  expect(ran?.runs).toMatchObject([{ activeMs: ran?.activeMs }]);
  for (const job of [ran, missing])
    expect(job && span(job) - (job.activeMs ?? Infinity)).toBeGreaterThan(500);
});

test('a lost run has no duration, since nobody saw it end', async () => {
  const { sandbox, add, finished } = await startHosted();
  const id = await add(`echo > began; ${until('go')}`, { onCrash: 'fail' });
  await expect.poll(() => sandbox.read('began')).not.toBe('');
  for (const pid of sandbox.keepers()) process.kill(pid, 'SIGKILL');
  expect(await finished(id)).toMatchObject({ activeMs: null, runs: [{ outcome: 'lost', activeMs: null }] });
});
