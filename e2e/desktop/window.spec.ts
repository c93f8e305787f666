import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APP_ARGUMENTS, appEnvironment, ELECTRON, expect, isAlive, test, until } from '../support/app.ts';

test("a command gets the login shell's PATH, and none of Electron's variables or descriptors", async ({
  sandbox,
}) => {
  sandbox.write('bin/tool', '#!/bin/sh\nenv -0 > env; readlink /proc/self/fd/* > fds; true', 0o755);
  writeFileSync(join(sandbox.userHome, '.profile'), `PATH=$PATH:${sandbox.path('bin')}`);
  await sandbox.json('add', '--', 'tool');
  // Started as a desktop would, since Playwright adds variables of its own.
  const env = appEnvironment(sandbox);
  spawn(ELECTRON, APP_ARGUMENTS, { env, stdio: 'ignore' });
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);

  const names = sandbox
    .read('env')
    .split('\0')
    .filter(Boolean)
    .map((variable) => variable.split('=')[0] ?? '');
  expect(names.filter((name) => !(name in env) && !/^(LULL_.*|PWD|PS1|SHLVL|_)$/.test(name))).toEqual([]);
  expect(
    sandbox
      .read('fds')
      .split('\n')
      .filter((target) => target && target !== '/dev/null'),
  ).toEqual([sandbox.path('fds'), expect.stringMatching(/\.pipe$/)]);
});

test('closing the window or the terminal stops nothing, and launching again brings the window back', async ({
  launch,
  sandbox,
}) => {
  const { electron, page, pid } = await launch();
  await page.close();
  process.kill(pid, 'SIGHUP');
  await sandbox.json('add', '--', 'true');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);

  const reopened = electron.waitForEvent('window');
  await once(spawn(ELECTRON, APP_ARGUMENTS, { env: appEnvironment(sandbox), stdio: 'ignore' }), 'exit');
  await expect((await reopened).getByRole('button', { name: 'Quit' })).toBeVisible();
  expect(await sandbox.json('status')).toMatchObject({ engine: { pid, host: 'desktop' } });
});

for (const [choice, job] of Object.entries({
  'Leave Them Running': { state: 'running', attempts: 1 },
  'Wait for Them': { state: 'succeeded', attempts: 1 },
  'Interrupt Them': { state: 'pending', attempts: 0 },
})) {
  test(`quitting with work running offers "${choice}"`, async ({ launch, sandbox }) => {
    const { electron, page, pid } = await launch();
    await sandbox.json('add', '--', `echo $$ > pid; ${until('go')}`);
    await expect.poll(() => sandbox.read('pid')).not.toBe('');
    // Playwright cannot press a button of the system's dialog.
    await electron.evaluate(
      ({ dialog }, [label = '', file = '']) => {
        dialog.showMessageBox = async (...args: unknown[]) => {
          if (label.startsWith('Wait')) process.getBuiltinModule('node:fs').writeFileSync(file, '');
          return {
            response: (args.at(-1) as { buttons: string[] }).buttons.indexOf(label),
            checkboxChecked: false,
          };
        };
      },
      [choice, sandbox.path('go')],
    );

    await page
      .getByRole('button', { name: 'Quit' })
      .dispatchEvent('click')
      .catch(() => {});
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect(await sandbox.json('show', '1')).toMatchObject(job);
    expect(isAlive(Number(sandbox.read('pid')))).toBe(job.state === 'running');
  });
}

test('the app attaches to a headless engine, and takes over when that engine stops', async ({
  launch,
  sandbox,
}) => {
  const headless = await sandbox.serve();
  const { page, pid } = await launch();
  await sandbox.json('add', '--name', 'Long job', '--', `echo yes > started; ${until('go')}`);
  await expect(page.getByRole('contentinfo')).toContainText('Headless engine running');
  await expect.poll(() => sandbox.read('started')).toBe('yes\n');

  headless.kill('SIGKILL');
  await expect(page.getByRole('contentinfo')).toContainText('Desktop engine running');
  sandbox.write('go');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', attempts: 1 }]);
  await sandbox.json('stop');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('the window has no Node, never navigates, and is served nothing but the console', async ({ launch }) => {
  const { electron, page } = await launch();
  expect(await page.evaluate('[typeof require, typeof process, window.open("lull://app/")]')).toEqual([
    'undefined',
    'undefined',
    null,
  ]);
  const prevented = electron.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0]?.webContents.once('will-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await page.evaluate('location.href = "lull://elsewhere/"');
  expect(await prevented).toBe(true);
  const statuses = await electron.evaluate(({ net }) =>
    Promise.all(
      ['index.html', '..%2Fmain%2Findex.js'].map(
        async (path) => (await net.fetch(`lull://app/${path}`)).status,
      ),
    ),
  );
  expect(statuses).toEqual([200, 404]);
});
