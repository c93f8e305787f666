import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { APP_ARGUMENTS, appEnvironment, ELECTRON, expect, openScreen, test } from '../support/app.ts';

function windowsOf(pid: number): string[] {
  const search = ['search', '--all', '--onlyvisible', '--pid', String(pid), '--name', 'Lull'];
  const { stdout, error } = spawnSync('xdotool', search, { encoding: 'utf8' });
  if (error) throw error;
  return stdout.split('\n').filter(Boolean);
}

async function enginePid(sandbox: Sandbox): Promise<number> {
  await expect.poll(async () => (await sandbox.json('status')).engine?.host).toBe('desktop');
  return (await sandbox.json('status')).engine.pid;
}

test('the login entry starts the app on the same data folder, with no window until it is asked for', async ({
  launch,
  sandbox,
}) => {
  sandbox.env.LULL_HOME = join(sandbox.root, 'my "data" 100%f $HOME \\n `id`');
  sandbox.env.XDG_CONFIG_HOME = join(sandbox.root, 'config');
  const entry = join(sandbox.root, 'config/autostart/lull.desktop');
  const first = await launch('Settings');
  await first.page.getByLabel('Start at login').click();
  await expect(first.page.getByLabel('Start at login')).toBeChecked();
  await first.kill();

  // GLib reads the entry as a desktop would, and a login has no LULL_HOME.
  spawn('gio', ['launch', entry], { env: { ...appEnvironment(sandbox), LULL_HOME: '' }, stdio: 'ignore' });
  const pid = await enginePid(sandbox);
  const openApp = (...args: string[]): number | null =>
    spawnSync(ELECTRON, [...APP_ARGUMENTS, ...args], { env: appEnvironment(sandbox), stdio: 'ignore' })
      .status;
  expect(openApp('--hidden')).toBe(0);
  const { id } = await sandbox.json('add', '--', 'echo ran > proof');
  await sandbox.json('wait', String(id));
  expect(sandbox.read('proof')).toBe('ran\n');
  expect(windowsOf(pid)).toEqual([]);

  expect(openApp()).toBe(0);
  await expect.poll(() => windowsOf(pid)).toHaveLength(1);
});

test('the setting reflects the login entry, can remove it, and explains a failure to write it', async ({
  launch,
  sandbox,
}) => {
  const folder = join(sandbox.userHome, '.config/autostart');
  const entry = join(folder, 'lull.desktop');
  const { page } = await launch('Settings');
  const setting = page.getByLabel('Start at login');
  await setting.click();
  await expect(setting).toBeChecked();

  appendFileSync(entry, 'Hidden=true\n');
  await openScreen(page, 'Settings');
  await expect(setting).not.toBeChecked();
  await setting.click();
  await expect(setting).toBeChecked();
  await setting.click();
  await expect(setting).not.toBeChecked();
  expect(existsSync(entry)).toBe(false);

  mkdirSync(entry);
  await setting.click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText(
    'Start at login cannot be changed',
  );
  await expect(setting).not.toBeChecked();
});

test('a hidden start opens the window after all when the engine cannot start', async ({ sandbox }) => {
  mkdirSync(sandbox.home);
  writeFileSync(join(sandbox.home, 'catalog.db'), 'This is not a catalog. '.repeat(100));
  const app = spawn(ELECTRON, [...APP_ARGUMENTS, '--hidden'], {
    env: appEnvironment(sandbox),
    stdio: 'ignore',
  });
  await expect.poll(() => windowsOf(app.pid ?? 0)).toHaveLength(1);
});
