import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { serve } from '../../../test/served.ts';
import { createSandbox } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import type { BatchSpec } from '../../contract/index.ts';

const COMMAND = 'echo {name} {ext} {reldir} {{ext}} {out} >> ../seen';
const asText = (name: string): string => `${name} {ext} {reldir} {{ext}} {out}\n`;

/** The fixture of that format, with its batch and that batch's jobs given a command that has the newer placeholders. */
function install(format: number) {
  const sandbox = createSandbox();
  const folder = sandbox.path('in');
  for (const made of [sandbox.home, folder]) mkdirSync(made);
  copyFileSync(
    join(import.meta.dirname, `../../../test/formats/format-${format}.db`),
    catalogFile(sandbox.home),
  );
  const db = new Database(catalogFile(sandbox.home));
  const spec = { name: 'sums', folder, job: { command: COMMAND, queue: 'default' } };
  db.prepare('UPDATE batches SET spec = ?, identity = ?').run(
    JSON.stringify(spec),
    JSON.stringify([folder, [], COMMAND]),
  );
  const payload = { command: COMMAND, cwd: folder, file: { path: sandbox.write('old.txt'), rel: 'old.txt' } };
  const failed = `UPDATE jobs SET payload = ? WHERE state = 'failed' AND name = 'failed' RETURNING id`;
  const jobId = db.prepare(failed).pluck().get(JSON.stringify(payload)) as number;
  db.close();
  return { sandbox, jobId };
}

test.each([1, 2, 3, 4, 5])(
  '{ext}, {reldir} and {out} stay text in a job and a batch of format %i, until the command changes',
  async (format) => {
    const { sandbox, jobId } = install(format);
    const { call } = await serve(sandbox);
    const specNow = async (): Promise<BatchSpec> => (await call('batches.get', { name: 'sums' })).spec;
    async function pass(name: string, start: () => Promise<unknown>): Promise<string> {
      sandbox.write(`in/sub/${name}`, name);
      await start();
      const lineOf = () =>
        sandbox
          .read('seen')
          .split(/(?<=\n)/)
          .find((line) => line.startsWith(name));
      await expect.poll(lineOf).toBeDefined();
      return lineOf() ?? '';
    }
    const edit = async (job: object) => {
      const opened = await specNow();
      await call('batches.edit', {
        name: 'sums',
        opened,
        edited: { ...opened, job: { ...opened.job, ...job } },
      });
    };
    await call('jobs.retry', { ids: [jobId] });
    await expect.poll(() => sandbox.read('seen')).toContain(asText('old.txt'));

    const typedAgain = { folder: sandbox.path('in'), job: { command: COMMAND, queue: 'default' } };
    expect(await pass('a.txt', () => call('batches.start', typedAgain))).toBe(asText('a.txt'));
    expect(await pass('b.txt', () => edit({ timeoutMs: 60_000 }))).toBe(asText('b.txt'));
    expect(await pass('c.txt', () => edit({ command: `${COMMAND};` }))).toBe('c.txt txt sub {ext} {out}\n');
    expect((await specNow()).earlierPlaceholders).toBeUndefined();
  },
);

test('they stay text for a config file that is applied unchanged, and for an export wherever it is applied', async () => {
  const { sandbox } = install(5);
  sandbox.write('in/a.txt');
  const declare = (run: string) =>
    sandbox.write(
      'lull.json',
      JSON.stringify({ batches: { sums: { folder: 'in', cwd: 'in', queue: 'default', run } } }),
    );
  const stored = async (on = sandbox) => (await on.json('batch', 'show', 'sums')).spec;
  await sandbox.json('apply', declare(COMMAND), '--adopt');
  expect(await stored()).toMatchObject({ earlierPlaceholders: true, job: { command: COMMAND } });

  const { run } = (await sandbox.json('export', '--batches')).batches.sums;
  await sandbox.json('apply', declare(run));
  expect(await stored()).toMatchObject({ earlierPlaceholders: true, job: { command: COMMAND } });
  const other = createSandbox();
  await other.json('apply', sandbox.path('lull.json'));
  await other.json('add', '--batch', 'sums');
  await other.json('drain');
  expect(sandbox.read('seen')).toBe(asText('a.txt'));

  await sandbox.json('apply', declare('echo {ext}'));
  expect((await stored()).earlierPlaceholders).toBeUndefined();
});

test('a new batch fills them in, in its command, its hooks and its expectations, and has their variables', async () => {
  const sandbox = createSandbox();
  for (const name of ['in/a.tar.gz', 'in/x y/z/README']) sandbox.write(name);
  const command = 'echo "<{ext}|{reldir}|$LULL_FILE_EXT|$LULL_FILE_RELDIR>" | tee -a ../seen';
  const options = [
    '--queue',
    'default',
    '--expect',
    'output:<{ext}|{reldir}|',
    '--finally',
    'echo {reldir} >> ../seen',
  ];
  await sandbox.json('each', 'in', '--cwd', 'in', ...options, '--', command);
  await sandbox.json('drain');
  expect(sandbox.read('seen').trim().split('\n').sort()).toEqual([
    '.',
    '<gz|.|gz|.>',
    '<|x y/z||x y/z>',
    'x y/z',
  ]);
  expect((await sandbox.json('batch', 'show', 'in')).counts.succeeded).toBe(2);
});
