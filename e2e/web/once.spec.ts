import type { Page } from '@playwright/test';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, openScreen } from '../support/app.ts';
import { serveWeb, test } from '../support/web.ts';

const countJobs = async (sandbox: Sandbox): Promise<number> => (await sandbox.json('jobs')).length;

/** Lets each call reach the engine, and drops its reply. */
async function loseReplies(page: Page, method: string, times?: number): Promise<void> {
  await page.route(`**/api/${method}`, (route) => route.fetch().then(() => route.abort()), { times });
}

test('an action whose reply is lost happens once: sent again, pressed again, and after a crash and a reload', async ({
  browse,
  server,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  await sandbox.json('schedule', 'add', 'nightly', '@yearly', '--queue', 'later', '--', 'true');
  const page = await browse('Schedules');
  await page.getByRole('row', { name: /nightly/ }).click();
  const runNow = page.getByRole('button', { name: 'Run now' });
  const inspector = (id: number) =>
    page.getByRole('complementary').getByRole('button', { name: `Actions for job ${id}` });

  await loseReplies(page, 'schedules.run', 1);
  await runNow.click();
  await expect(inspector(1)).toBeVisible();
  expect(await countJobs(sandbox)).toBe(1);

  await loseReplies(page, 'schedules.run');
  await runNow.click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('not responding');
  await page.unrouteAll();
  await server.kill();
  await serveWeb(sandbox, new URL(server.url).port);
  await page.reload();
  await runNow.click();
  await expect(inspector(2)).toBeVisible();
  expect(await countJobs(sandbox)).toBe(2);

  await runNow.click();
  await expect(inspector(3)).toBeVisible();
});

test('a double click acts once, and its second click hits nothing else', async ({ browse, sandbox }) => {
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  await sandbox.json('schedule', 'add', 'nightly', '@yearly', '--queue', 'later', '--', 'true');
  const page = await browse('Schedules');
  const sent: string[] = [];
  page.on('request', (request) => {
    if (request.headers()['idempotency-key']) sent.push(request.url().split('/').at(-1) ?? '');
  });
  // The first click's answer is there before the second click.
  const twice = (name: string | RegExp): Promise<void> =>
    page.getByRole('button', { name, exact: true }).last().dblclick({ delay: 200 });

  await page.getByRole('row', { name: /nightly/ }).click();
  await twice('Run now');
  await twice('Cancel');
  await twice('Cancel job');
  await twice('Retry');
  await expect(page.getByRole('complementary')).toContainText('Pending');

  await openScreen(page, 'Queues');
  await twice('New job');
  await page.getByRole('dialog').getByRole('textbox', { name: 'Command' }).fill('true');
  await twice('Add job');
  await page.getByRole('row', { name: /^later/ }).click();
  await twice('Drain later');
  await expect.poll(async () => (await sandbox.json('status')).jobs.succeeded).toBe(2);
  expect(sent).toEqual(['schedules.run', 'jobs.cancel', 'jobs.retry', 'jobs.add', 'drains.start']);
});
