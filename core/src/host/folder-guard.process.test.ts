import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, until, type Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { listBackups } from '../catalog/backup-files.ts';

const JOB = `exec 9>lock; flock -n 9 || echo twice >> log; echo $$ > pid; echo long >> log; ${until('go')}`;

/** An engine with one job running and one behind it. */
async function startBusyEngine(): Promise<{
  sandbox: Sandbox;
  engine: number | undefined;
  command: number;
  said: () => string;
}> {
  const sandbox = createSandbox();
  await sandbox.json('settings', '--keep-backups', '0');
  const engine = await sandbox.serve();
  let said = '';
  engine.stderr.setEncoding('utf8').on('data', (text: string) => (said += text));
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  await sandbox.json('add', '--', JOB);
  await sandbox.json('add', '--', 'echo next >> log');
  await expect.poll(() => sandbox.read('log')).toBe('long\n');
  return { sandbox, engine: engine.pid, command: Number(sandbox.read('pid')), said: () => said };
}

async function finish(sandbox: Sandbox): Promise<string> {
  sandbox.write('go');
  expect(await sandbox.json('wait', '1', '2')).toMatchObject([
    { state: 'succeeded' },
    { state: 'succeeded' },
  ]);
  return sandbox.read('log');
}

test('when its data folder is deleted an engine ends its commands, and saves a copy of the catalog', async () => {
  const { sandbox, engine, command, said } = await startBusyEngine();
  rmSync(sandbox.home, { recursive: true });
  await expect.poll(said).toMatch(/was deleted or replaced while Lull ran\. Lull saved a copy/);
  const file = listBackups(sandbox.home)[0]?.file ?? '';
  expect(said()).toContain(`lull restore ${file}`);
  expect(isAlive(command)).toBe(false);
  expect(await sandbox.lull('add', '--', 'true')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`lull restore ${file}`),
  });

  await sandbox.json('restore', file);
  await expect.poll(() => sandbox.json('status')).toMatchObject({ engine: { pid: engine } });
  await sandbox.json('restore', '--resume');
  expect(await finish(sandbox)).toBe('long\nlong\nnext\n');
});

test('a data folder that is moved away is not recreated, and work resumes when it is back', async () => {
  const { sandbox, command, said } = await startBusyEngine();
  renameSync(sandbox.home, sandbox.path('elsewhere'));
  await expect.poll(said).toMatch(/was moved while Lull ran\. Nothing in it is lost\. Move it back/);
  expect([isAlive(command), existsSync(sandbox.home)]).toEqual([false, false]);
  renameSync(sandbox.path('elsewhere'), sandbox.home);
  await expect.poll(said).toContain('Started again');
  expect(await finish(sandbox)).toBe('long\nlong\nnext\n');
});

test('with its lock, socket and write-ahead log deleted an engine restarts, still excludes other engines, and repeats no job', async () => {
  const { sandbox, engine, said } = await startBusyEngine();
  for (const name of ['owner.lock', 'engine.sock', 'catalog.db-wal'])
    rmSync(join(sandbox.home, name), { force: true });
  await expect.poll(said).toContain('Started again. Adopted 1 command');
  expect(await sandbox.lull('serve')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`process ${engine}`),
  });
  expect(await finish(sandbox)).toBe('long\nnext\n');
});

test('if the folder is replaced by a copy, a second engine does not run a job while the first still runs it', async () => {
  const { sandbox, command } = await startBusyEngine();
  const filter = (path: string): boolean => !/\.(sock|pipe)$/.test(path);
  cpSync(sandbox.home, sandbox.path('copy'), { recursive: true, filter });
  rmSync(sandbox.home, { recursive: true });
  cpSync(sandbox.path('copy'), sandbox.home, { recursive: true });
  sandbox.spawn('serve', '--standby');
  await expect.poll(() => sandbox.read('log').match(/long/g)).toHaveLength(2);
  expect(isAlive(command)).toBe(false);
  expect((await finish(sandbox)).trim().split('\n').sort()).toEqual(['long', 'long', 'next']);
});
