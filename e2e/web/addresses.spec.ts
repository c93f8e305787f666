import type { Locator, Page } from '@playwright/test';
import { startReceiver } from '../../core/test/chat-services.ts';
import { expect, openScreen } from '../support/app.ts';
import { heading } from '../support/console.ts';
import { serveWeb, test } from '../support/web.ts';

const inspector = (page: Page): Locator => page.getByRole('complementary', { name: 'Job inspector' });
const fragment = (page: Page): string => new URL(page.url()).hash;

test('a reload, Back, Forward and a copied address show the same filters and job', async ({
  browse,
  sandbox,
}) => {
  await sandbox.json('add', '--name', 'Broken & odd', '--', 'false');
  await sandbox.json('add', '--name', 'Fine', '--', 'true');
  await sandbox.json('schedule', 'add', 'nightly', '0 3 * * *', '--', 'true');
  const page = await browse('Queues');
  await page.getByRole('radiogroup', { name: 'State' }).getByText('Failed').click();
  await page.getByRole('searchbox', { name: 'Search jobs' }).fill('n & o');
  await page.getByLabel('Added or ended').selectOption('day');
  await page.getByRole('row', { name: /Broken/ }).click();
  await page.getByRole('tab', { name: 'Journal' }).click();
  const address = '#/queues?state=failed&q=n+%26+o&period=day&job=1&tab=Journal';
  expect(fragment(page)).toBe(address);

  async function expectThePlace(tab: Page): Promise<void> {
    await expect(tab.getByRole('radio', { name: /^Failed/ })).toBeChecked();
    await expect(tab.getByRole('searchbox', { name: 'Search jobs' })).toHaveValue('n & o');
    await expect(tab.getByLabel('Added or ended')).toHaveValue('day');
    await expect(inspector(tab).getByRole('heading', { name: 'Broken & odd' })).toBeVisible();
    await expect(tab.getByRole('tab', { name: 'Journal', selected: true })).toBeVisible();
  }
  await page.reload();
  await expectThePlace(page);
  await openScreen(page, 'Schedules');
  await page.getByRole('button', { name: 'nightly', exact: true }).click();
  await expect(page).toHaveTitle('nightly · Lull');
  await page.goBack();
  await expect(heading(page)).toHaveText('Schedules');
  await page.goBack();
  await expectThePlace(page);
  const copied = page.url();
  await page.goBack();
  await expect(inspector(page)).toBeHidden();
  await expect(page.getByRole('searchbox', { name: 'Search jobs' })).toHaveValue('n & o');
  await page.goForward();
  await expectThePlace(page);

  const other = await browse();
  await other.goto(copied);
  await expectThePlace(other);
});

test('the shortcut for failed jobs leaves the focus in their list', async ({ browse, sandbox }) => {
  await sandbox.json('add', '--name', 'Broken', '--', 'false');
  await sandbox.lull('wait', '1');
  const page = await browse();
  await page.keyboard.type('gf');
  await expect(page.getByRole('grid', { name: 'Jobs' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/#\/queues\?state=failed&job=1$/);
});

test('a page of a list is kept until its filter changes, and an edited address does no harm', async ({
  browse,
  sandbox,
  server,
}) => {
  const page = await browse();
  for (let count = 0; count < 27; count++)
    await page.request.post(`${server.url}api/workflows.start`, {
      data: { text: `name: flow ${count}\nsteps: [{ wait: go }]`, cwd: sandbox.work },
    });
  await openScreen(page, 'Workflows');
  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByRole('button', { name: 'flow 0', exact: true }).click();
  await page.reload();
  await expect(heading(page)).toHaveText('flow 0');
  await page.goBack();
  await expect(page.getByText('Page 2')).toBeVisible();
  await page.getByRole('radiogroup', { name: 'State' }).getByText('Running').click();
  await expect(page.getByText('Page 1')).toBeVisible();

  for (const [edited, shown] of [
    ['#/nowhere', 'Overview'],
    ['#/queues?state=constructor&period=__proto__&job=1e99&queue=gone&pages=x', 'All queues'],
    ['#/schedules/100%', 'This schedule has been removed'],
    ['#/overview?job=999&tab=none&span=', 'This job is no longer kept'],
  ]) {
    await page.goto(`${server.url}${edited}`);
    await expect(
      page
        .locator('main, aside')
        .getByText(shown ?? '')
        .first(),
    ).toBeVisible();
  }
});

const FORMS: [address: string, opener: string, field: string][] = [
  ['queues', 'New job', 'Name'],
  ['queues', 'New queue', 'Name'],
  ['schedules', 'New schedule', 'Name'],
  ['schedules', 'Import crontab', 'Crontab'],
  ['batches', 'New batch', 'Folder'],
  ['workflows', 'New workflow', 'Folder'],
  ['notices', 'Add a channel', 'Name'],
  ['settings', 'Change…', 'Keep finished work for'],
];

test('a form comes back after a reload with what was typed, and not once it is discarded', async ({
  browse,
  server,
}) => {
  const page = await browse();
  for (const [address, opener, label] of FORMS) {
    await test.step(opener, async () => {
      await page.goto(`${server.url}#/${address}`);
      await page.getByRole('button', { name: opener, exact: true }).last().click();
      const field = page.getByRole('dialog').getByRole('textbox', { name: label, exact: true });
      await field.fill('half typed');
      await page.reload();
      await expect(field).toHaveValue('half typed');
      await page
        .getByRole('dialog')
        .getByRole('button', { name: /^(Close|Cancel)$/ })
        .click();
      if (opener === 'New queue') await page.getByRole('button', { name: 'Discard changes' }).click();
      await expect(field).toBeHidden();
      await page.reload();
      await expect(heading(page)).toBeVisible();
      await expect(page.getByRole('dialog')).toBeHidden();
    });
  }
});

test('an edit outlasts Back, a reload and a restart of the engine, and undoes no change made meanwhile', async ({
  browse,
  sandbox,
  server,
}) => {
  await sandbox.json('schedule', 'add', 'nightly', '0 3 * * *', '--', 'true');
  const page = await browse('Schedules');
  await page.getByRole('button', { name: 'nightly', exact: true }).click();
  await page.getByRole('button', { name: 'Edit…' }).click();
  const folder = page.getByRole('dialog').getByRole('textbox', { name: /folder/i });
  await folder.fill(sandbox.userHome);

  await page.goBack();
  await page.getByRole('alertdialog', { name: 'Discard your changes?' }).getByText('Go back').click();
  expect(fragment(page)).toBe('#/schedules/nightly');

  await server.kill();
  await expect(page.getByText('What you see may be out of date')).toBeVisible();
  await sandbox.json('schedule', 'edit', 'nightly', '--cron', '30 4 * * *');
  await serveWeb(sandbox, new URL(server.url).port);
  await expect(page.getByText('What you see may be out of date')).toBeHidden();
  await expect(folder).toHaveValue(sandbox.userHome);

  await page.reload();
  await page.getByRole('dialog').getByRole('button', { name: 'Save schedule' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await sandbox.json('schedule', 'show', 'nightly')).toMatchObject({
    cron: '30 4 * * *',
    job: { cwd: sandbox.userHome },
  });
});

test('a form that belongs to a screen stays open while the engine is away', async ({
  browse,
  sandbox,
  server,
}) => {
  const page = await browse('Queues');
  await page.getByRole('button', { name: 'New queue' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('later');
  await server.kill();
  await expect(page.getByText('What you see may be out of date')).toBeVisible();
  await serveWeb(sandbox, new URL(server.url).port);
  await expect(page.getByText('What you see may be out of date')).toBeHidden();
  await page.getByRole('button', { name: 'Create queue' }).click();
  await expect(page.getByRole('table', { name: 'Queues' })).toContainText('later');
});

test('a link in an alert holds no token, and opens its job in a browser that knows the console', async ({
  browse,
  sandbox,
  server,
}) => {
  const receiver = await startReceiver();
  try {
    const page = await browse('Notices');
    const stored = (): Promise<string> => page.evaluate('JSON.stringify(localStorage)');
    const { origin, pathname } = new URL(server.url);
    expect(await stored()).not.toContain(pathname);
    await page.goto('about:blank');

    expect(await sandbox.json('notices', 'set', '--link', server.url)).toMatchObject({ link: origin });
    await sandbox.json('notices', 'add', 'phone', receiver.url);
    await sandbox.json('add', '--name', 'Backup', '--', 'echo disk full; false');
    await expect.poll(() => receiver.posted, { timeout: 90_000 }).toHaveLength(1);
    const body = receiver.posted[0]?.body ?? '';
    expect(body).not.toContain(pathname.slice(1, -1));
    const { link } = JSON.parse(body);

    await page.goto(link);
    await expect(heading(page)).toHaveText('Open the console once in this browser');
    await browse();
    await expect(inspector(page).getByRole('log')).toContainText('disk full');
    await page.goto('about:blank');
    await page.goto(link);
    await expect(inspector(page).getByRole('heading', { name: 'Backup' })).toBeVisible();

    await sandbox.json('notices', 'set', '--link', 'none');
    await expect.poll(stored).not.toContain(pathname);
    expect(await sandbox.json('open', '--web', 'Schedules/a b')).toEqual({
      url: `${server.url}#/schedules/a%20b`,
    });
  } finally {
    receiver.close();
  }
});
