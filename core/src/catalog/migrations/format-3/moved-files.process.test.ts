import { renameSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startHosted, type Hosted } from '../../../../test/hosted.ts';
import { createSandbox } from '../../../../test/world.ts';
import type { Batch, BatchSpec } from '../../../contract/index.ts';
import { openCatalog } from '../../open.ts';
import { MIGRATIONS } from '../list.ts';

/** Starts a host on an old catalog, with a batch named `in` that has done the file `a`. */
async function upgradeWith(
  command: string,
): Promise<Hosted & { pass: (more?: Partial<BatchSpec>) => Promise<Batch> }> {
  const sandbox = createSandbox();
  const { size, mtimeMs } = statSync(sandbox.write('in/a', 'x'));
  const spec = { folder: sandbox.path('in'), job: { command } };
  const old = openCatalog(sandbox.home, { synchronous: 'normal' }, MIGRATIONS.slice(0, 2));
  old
    .sql(
      `INSERT INTO batches (name, identity, spec, state, pass_began_at, created_at) VALUES ('in', ?, ?, 'active', 0, 0)`,
    )
    .run(JSON.stringify([spec.folder, [], command]), JSON.stringify(spec));
  old
    .sql(
      `INSERT INTO batch_files (batch_id, rel, job_id, state, stamp, pass, generation) VALUES (1, 'a', 900, 'succeeded', ?, 0, 0)`,
    )
    .run(`${size}@${mtimeMs}`);
  old.close();

  const hosted = await startHosted({}, sandbox);
  const get = (): Promise<Batch> => hosted.call('batches.get', { name: 'in' });
  async function pass(more: Partial<BatchSpec> = {}): Promise<Batch> {
    await hosted.call('batches.start', { ...(await get()).spec, ...more });
    await expect.poll(get).toMatchObject({ state: 'finished' });
    return get();
  }
  return { ...hosted, pass };
}

test('a file that was done before the upgrade stays done, and after one pass is recognised when it moves', async () => {
  const { sandbox, pass } = await upgradeWith('true {}');
  expect(await pass()).toMatchObject({ taken: 0, done: 1 });
  renameSync(sandbox.path('in/a'), sandbox.path('in/b'));
  expect(await pass()).toMatchObject({ taken: 0, moved: 1, done: 1 });
});

test.each([
  'mkdir -p "$HOME/Backups{dir}" && cp -pf {} "$HOME/Backups{}"',
  'cd {dir} && sha256sum -- {name} > {}.sha256 || { rm -f {}.sha256; exit 1; }',
  "cd {dir} && mkdir -p resized && convert - -auto-orient -resize '2048x2048>' - < {name} > resized/{name}",
])('a batch from an earlier starter goes on doing moved files again: %s', async (command) => {
  const { call } = await upgradeWith(command);
  expect((await call('batches.get', { name: 'in' })).spec).toMatchObject({
    redoMoved: true,
    job: { command },
  });
});

test('a stored batch with a placeholder of GNU parallel runs on with a warning, but cannot gain another', async () => {
  const { call, sandbox, pass } = await upgradeWith('echo {rel} {.} >> ../log');
  sandbox.write('in/b');
  const { spec } = await pass();
  expect(sandbox.read('log')).toBe('b {.}\n');
  expect((await call('batches.preview', spec)).warnings).toEqual([
    expect.stringContaining('{dir}/{stem} for {.}'),
  ]);
  await expect(pass({ name: 'in', job: { command: 'echo {.} {/}' } })).rejects.toThrow(
    'does not fill in {/} as',
  );
});
