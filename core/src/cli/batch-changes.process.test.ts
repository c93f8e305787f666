import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';

const [OLD, NEW] = ['echo old {name} >> log', 'echo new {name} >> log'];

test('each says what it changed in a batch, and how to redo the files of its earlier command', async () => {
  const sandbox = createSandbox();
  const each = (...rest: string[]) => sandbox.lull('each', 'in', '--name', 'my files', ...rest);
  sandbox.write('in/a');
  await each('--', OLD);
  await sandbox.json('drain');
  sandbox.write('in/b');
  await each('--', OLD);
  expect((await each('--dry-run', '--', NEW)).stdout).toContain(
    `It would change batch "my files":\n  Command: ${OLD} → ${NEW}`,
  );

  const { stdout, stderr } = await each('--', NEW);
  expect(stdout).toContain(`  Command: ${OLD} → ${NEW}\n1 waiting job took the changes.`);
  expect(stderr).toContain(
    "1 file was done with an earlier command. To redo with the present one: lull batch redo 'my files'",
  );
  await sandbox.json('drain');
  expect((await sandbox.lull('batch', 'list')).stdout).toMatch(/command changed +1 of 2/);
  expect(await sandbox.json('batch', 'redo', 'my files')).toMatchObject({ redone: 1 });
  await sandbox.json('drain');
  expect(sandbox.read('log')).toBe('old a\nnew b\nnew a\n');
  expect(await sandbox.json('jobs', '--batch', 'my files', '--current')).toHaveLength(2);
  expect(await sandbox.json('each', 'in', '--name', 'my files', '--redo', '--', OLD)).toMatchObject({
    redone: 2,
  });
});

test('a batch follows its folder through batch move, or through each with its name', async () => {
  const sandbox = createSandbox();
  sandbox.write('first/a');
  await sandbox.json('each', 'first', '--name', 'lib', '--', OLD);
  renameSync(sandbox.path('first'), sandbox.path('second'));
  expect(await sandbox.lull('batch', 'show', 'lib')).toMatchObject({
    stdout: expect.stringMatching(/State +Folder missing/),
    stderr: expect.stringContaining('If it has moved: lull batch move lib FOLDER'),
  });
  expect(await sandbox.json('batch', 'move', 'lib', 'second')).toMatchObject({ updated: 1, health: 'ok' });
  await sandbox.json('drain');

  sandbox.write('third/b');
  expect((await sandbox.lull('each', 'third', '--name', 'lib', '--', OLD)).stderr).toContain(
    'for another folder',
  );
  renameSync(sandbox.path('second'), sandbox.path('fourth'));
  sandbox.write('fourth/c');
  expect((await sandbox.lull('each', 'fourth', '--dry-run', '--', OLD)).stderr).toContain(
    'Batch "lib" has this command',
  );
  await sandbox.json('each', 'fourth', '--name', 'lib', '--', OLD);
  await sandbox.json('drain');
  expect(sandbox.read('log')).toBe('old a\nold c\n');
});
