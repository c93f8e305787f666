import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';

test.each([
  ['batch', (name: string) => ['each', name, '--name', name, '--', 'cat', '{}']],
  ['schedule', (name: string) => ['schedule', 'add', name, '@daily', '--', 'true']],
  ['workflow', (name: string) => ['workflow', 'start', `${name}/flow.yaml`]],
])('%s list --search keeps the names that hold the text', async (noun, making) => {
  const sandbox = createSandbox();
  for (const name of ['Photos', 'Music']) {
    sandbox.write(`${name}/flow.yaml`, `name: ${name}\nsteps: [{ sleep: 1h }]`);
    await sandbox.json(...making(name));
  }
  expect(await sandbox.json(noun, 'list', '--search', 'phot')).toMatchObject([{ name: 'Photos' }]);
  expect((await sandbox.lull(noun, 'list', '--search', 'film')).stdout).toBe(`No ${noun} matches.\n`);
});
