import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import type { Sandbox } from '../../../test/sandbox.ts';
import { mountShare, type Share } from '../../../test/share.ts';
import { createSandbox } from '../../../test/world.ts';

const LOG = 'echo {rel} >> "$LULL_HOME/../work/log"';

async function withShare(
  skip: TestContext['skip'],
): Promise<{ sandbox: Sandbox; share: Share; logged: () => string[] }> {
  const sandbox = createSandbox();
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return skip(share);
  writeFileSync(join(share.server, 'remote.txt'), 'x');
  const logged = (): string[] => sandbox.read('log').split('\n').filter(Boolean).sort();
  return { sandbox, share, logged };
}

test('a hung share inside a batch holds only its own files, and the batch names it', async ({ skip }) => {
  const { sandbox, share, logged } = await withShare(skip);
  sandbox.write('z/local.txt');
  await sandbox.serve();
  share.hang();
  const each = ['each', '.', '--name', 'all', '--glob', '*.txt'];
  expect(await sandbox.json(...each, '--dry-run', '--', LOG)).toMatchObject({
    matched: 1,
    complete: false,
    hungMount: share.path,
  });
  expect(await sandbox.json(...each, '--', LOG)).toMatchObject({
    state: 'scanning',
    hungMount: share.path,
    waitingFor: `the drive or share at ${share.path} to answer`,
    problemCount: 0,
  });
  await expect.poll(logged).toEqual(['z/local.txt']);

  share.answer();
  await expect.poll(logged).toEqual(['nas/remote.txt', 'z/local.txt']);
  await expect
    .poll(() => sandbox.json('batch', 'show', 'all'))
    .toMatchObject({ state: 'finished', health: 'ok', hungMount: null, waitingFor: null });
});

test('a batch that waits for a hung share goes on once it is moved to another folder', async ({ skip }) => {
  const { sandbox, share, logged } = await withShare(skip);
  writeFileSync(join(sandbox.userHome, 'copy.txt'), 'x');
  await sandbox.serve();
  share.hang();
  expect(await sandbox.json('each', '.', '--name', 'all', '--glob', '*.txt', '--', LOG)).toMatchObject({
    hungMount: share.path,
  });
  await sandbox.json('batch', 'move', 'all', sandbox.userHome);
  await expect.poll(logged).toEqual(['copy.txt']);
  expect(await sandbox.json('batch', 'show', 'all')).toMatchObject({ hungMount: null });
  share.answer();
});

test('a watch whose new file leads into a hung share says so, and takes it once the share answers', async ({
  skip,
}) => {
  const { sandbox, share, logged } = await withShare(skip);
  mkdirSync(sandbox.path('in'));
  await sandbox.serve();
  await sandbox.json('each', 'in', '--watch', '--', LOG);
  share.hang();
  symlinkSync(join(share.path, 'remote.txt'), sandbox.path('in/link'));
  sandbox.write('in/local');
  await expect.poll(logged).toEqual(['local']);
  await expect.poll(() => sandbox.json('batch', 'show', 'in')).toMatchObject({ hungMount: share.path });
  share.answer();
  await expect.poll(logged).toEqual(['link', 'local']);
});

test('an engine that starts with a watched folder on a hung share runs other batches, and catches up later', async ({
  skip,
}) => {
  const { sandbox, share, logged } = await withShare(skip);
  await sandbox.json('each', 'nas', '--watch', '--glob', 'new*', '--', LOG);
  share.hang();
  writeFileSync(join(share.server, 'new'), 'x');
  sandbox.write('in/local');
  await sandbox.serve();
  await sandbox.json('each', 'in', '--', LOG);
  await expect.poll(logged).toEqual(['local']);
  await expect.poll(() => sandbox.json('batch', 'show', 'nas')).toMatchObject({ hungMount: share.path });

  share.answer();
  await expect.poll(logged).toEqual(['local', 'new']);
  await expect.poll(() => sandbox.json('batch', 'show', 'nas')).toMatchObject({ state: 'watching' });
});
