import { once } from 'node:events';
import { spawn } from 'node:child_process';
import { APP_ARGUMENTS, appEnvironment, ELECTRON, expect, test } from '../support/app.ts';
import { choose, heading } from '../support/console.ts';

test('the app opens the place that a second launch names, and goes back and forward', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('schedule', 'add', 'nightly', '0 3 * * *', '--', 'true');
  const { page } = await launch('Missed');
  const args = [...APP_ARGUMENTS, '--place=#/schedules/nightly'];
  await once(spawn(ELECTRON, args, { env: appEnvironment(sandbox), stdio: 'ignore' }), 'exit');
  await expect(heading(page)).toHaveText('nightly');
  await page.reload();
  await expect(heading(page)).toHaveText('nightly');
  await choose(page, 'Back');
  await expect(heading(page)).toHaveText('Missed');
  await choose(page, 'Forward');
  await expect(heading(page)).toHaveText('nightly');
});
