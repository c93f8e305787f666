import type { Recovery } from '../../core/src/contract/index.ts';
import { expect, isAlive, test, until } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { startLogind } from '../support/desktop-services.ts';

test('a shutdown waits until the engine has stopped and the app has exited', async ({ launch, sandbox }) => {
  const logind = await startLogind(await Bus.start(sandbox, 'system'));
  const { electron, pid } = await launch();
  await sandbox.json('add', '--', `echo run >> runs; ${until('go')}`);
  await expect.poll(() => sandbox.read('runs')).toBe('run\n');
  await expect.poll(logind.hasShutdownLock).toBe(true);

  // The exit is held back, or it would free the lock before the test could look.
  const held = await electron.evaluateHandle(({ app }) => {
    const state = { wantsToExit: false, exit: app.exit.bind(app) };
    app.exit = () => void (state.wantsToExit = true);
    return state;
  });
  await logind.announceShutdown();
  await expect.poll(() => held.evaluate(({ wantsToExit }) => wantsToExit)).toBe(true);
  expect(await sandbox.json('log')).toContainEqual(expect.objectContaining({ event: 'engine.stopped' }));
  expect(await logind.hasShutdownLock()).toBe(true);

  await held.evaluate(({ exit }) => void setTimeout(exit));
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(logind.hasShutdownLock).toBe(false);

  await launch();
  sandbox.write('go');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', attempts: 1 }]);
  const recoveries: Recovery[] = await sandbox.json('recoveries');
  expect(recoveries.filter(({ afterCrash }) => afterCrash)).toEqual([]);
});
