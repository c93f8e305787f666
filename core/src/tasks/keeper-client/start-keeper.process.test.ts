import { expect, test, vi } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { platform } from '../../platform/current.ts';
import { planKeeperScope } from '../../platform/linux/scopes/keeper-scope.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { RunFiles } from '../output/run-files.ts';
import { KeeperStarter } from './start-keeper.ts';

/** The only systemd-run to be found is a script. */
function createWorld(manager: string) {
  const sandbox = createSandbox();
  sandbox.write('systemd-run', `#!/bin/sh\necho asked >> ${sandbox.path('asked')}\n${manager}\n`, 0o755);
  vi.stubEnv('PATH', `${sandbox.work}:/usr/bin:/bin`);
  vi.stubEnv('LULL_TEST_SANDBOX', sandbox.root);
  if (!platform.containers) throw new Error('This system has no containers.');
  vi.spyOn(platform.containers, 'forKeeper').mockImplementation((name, keeper) =>
    planKeeperScope(sandbox.work, name, keeper),
  );
  const clock = createTestClock();
  const starter = new KeeperStarter(new RunFiles(sandbox.path('a ${folder} $HOME')), clock);
  const listNames = () =>
    sandbox.processes().flatMap(({ command }) => /\$HOME (keeper-\w+) $/.exec(command)?.[1] ?? []);
  return { sandbox, clock, starter, listNames };
}

test.each([
  ['gives it a scope', 'until [ "$1" = -- ]; do shift; done; shift; exec "$@"'],
  ['refuses', 'exit 1'],
])('one keeper starts if the manager %s', async (_, manager) => {
  const { sandbox, starter, listNames } = createWorld(manager);
  const name = await starter.start();
  expect([listNames(), sandbox.read('asked')]).toEqual([[name], 'asked\n']);
});

test('a manager that hangs delays one keeper, and is asked again after a minute', async () => {
  const { sandbox, clock, starter, listNames } = createWorld('sleep 600');
  for (const asked of ['asked\n', 'asked\nasked\n']) {
    const delayed = starter.start();
    await expect.poll(() => sandbox.read('asked')).toBe(asked);
    await clock.advance(10_000);
    const names = [await delayed, await starter.start()];
    expect([listNames(), sandbox.read('asked')]).toEqual([expect.arrayContaining(names), asked]);
    await clock.advance(60_000);
  }
});
