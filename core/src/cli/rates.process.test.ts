import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../../test/http-server.ts';
import type { Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { DAY, type Job } from '../contract/index.ts';

const waitOf = async (sandbox: Sandbox, id: number): Promise<unknown> =>
  ((await sandbox.json('show', String(id))) as Job).waitReason;

test('a drain waits for the rate, and says so only once nothing is left', async () => {
  const sandbox = createSandbox();
  const { url, seen } = await serve((response) => response.end());
  const set = await sandbox.lull('queue', 'set', 'default', '--rate', '2/300ms');
  expect(set.stdout).toMatch(/Rate +At most 2 starts in any 300ms/);
  for (const job of [['true'], ['true'], ['true']]) await sandbox.json('add', '--', ...job);
  for (const path of ['a', 'b']) await sandbox.json('add', '--http', url + path);
  expect((await sandbox.lull('drain')).stdout).toBe('5 completed. Nothing more is ready.\n');
  expect(seen).toHaveLength(2);
}, 120_000);

test('a used rate outlasts the engine, a restore of an earlier backup, and the restore of a damaged catalog', async () => {
  const sandbox = createSandbox();
  const backup = sandbox.path('before.db');
  await sandbox.json('queue', 'set', 'default', '--rate', '2/1h');
  for (let job = 0; job < 3; job += 1) await sandbox.json('add', '--', 'true');
  await sandbox.json('backup', backup);
  const restore = async (): Promise<void> => {
    await sandbox.json('restore', backup);
    await sandbox.json('queue', 'resume', 'default');
  };
  await sandbox.json('drain', '--max-jobs', '1');

  await restore();
  expect(await waitOf(sandbox, 3)).toBe('engine');
  await sandbox.json('drain', '--max-jobs', '1');
  expect(await waitOf(sandbox, 3)).toBe('rate');
  expect(await sandbox.json('drain', '--for', '200ms')).toMatchObject({ completed: 0, stopped: 'deadline' });

  writeFileSync(join(sandbox.home, 'catalog.db'), 'no catalog at all');
  await restore();
  expect(await waitOf(sandbox, 1)).toBe('rate');
  await sandbox.json('queue', 'set', 'default', '--rate', 'none');
  expect(await sandbox.json('drain')).toMatchObject({ completed: 3 });
}, 120_000);

test('a bad rate is refused with its fix, on the command line and at its line of a file', async () => {
  const sandbox = createSandbox();
  expect((await sandbox.lull('queue', 'set', 'api', '--rate', '0.5/s')).stderr).toContain(
    'Write 0.5/s as 1/2s',
  );
  sandbox.write('lull.yaml', 'queues:\n  api:\n    rate: 2\n');
  expect((await sandbox.lull('apply', 'lull.yaml')).stderr).toMatch(/lull\.yaml.*3.*"2" is not a rate/s);
  sandbox.write('lull.yaml', 'queues:\n  api:\n    rate: 2/s\n    remote: redis://127.0.0.1:1\n');
  expect((await sandbox.lull('apply', 'lull.yaml')).stderr).toContain('A remote queue cannot have a rate');
  expect((await sandbox.lull('queue', 'list')).stdout).not.toContain('api');
}, 120_000);

test('a process whose wall clock is two days ahead gets no fresh allowance', async () => {
  const sandbox = createSandbox();
  await sandbox.json('queue', 'set', 'default', '--rate', '1/1d');
  for (let job = 0; job < 2; job += 1) await sandbox.json('add', '--', 'true');
  await sandbox.json('drain', '--max-jobs', '1');
  const ahead = sandbox.write('ahead.cjs', `const { now } = Date; Date.now = () => now() + ${2 * DAY};`);
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(ahead)}`;
  const { createdAt } = (await sandbox.json('add', '--', 'true')) as Job;
  expect(Date.parse(createdAt)).toBeGreaterThan(Date.now() + DAY);
  expect(await sandbox.json('drain', '--for', '200ms')).toMatchObject({ completed: 0, stopped: 'deadline' });
}, 120_000);
