import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, openScreen } from '../support/app.ts';
import { serveWeb, test } from '../support/web.ts';

test('the page reports that its server has stopped, and reconnects when it is back', async ({
  browse,
  server,
  sandbox,
}) => {
  const page = await browse('Queues');
  await expect(page.getByText('No jobs yet')).toBeVisible();
  await server.kill();
  await expect(page.getByRole('contentinfo')).toContainText('Engine unreachable');
  await expect(page.getByRole('alert')).toContainText('What you see may be out of date');
  await openScreen(page, 'Recovery');
  await expect(page.getByRole('heading', { name: 'The engine cannot be reached' }).first()).toBeVisible();
  await openScreen(page, 'Queues');

  await sandbox.json('add', '--name', 'while it was away', '--', 'true');
  const { port } = new URL(server.url);
  const again = await serveWeb(sandbox, port);
  expect(again.url).toBe(server.url);
  await expect(page.getByRole('row', { name: /while it was away/ })).toContainText('Succeeded');
  await expect(page.getByRole('contentinfo')).toContainText('Headless engine running');

  await again.kill();
  rmSync(join(sandbox.home, 'web-token'));
  await serveWeb(sandbox, port);
  await expect(page.getByText('The token in this address is no longer').first()).toBeVisible();
});

test('eight tabs all receive a change, also once the first has closed', async ({ browse, sandbox }) => {
  const tabs = [];
  for (let count = 0; count < 8; count++) tabs.push(await browse());
  await sandbox.json('queue', 'pause', 'default');
  for (const pending of [1, 2]) {
    await sandbox.json('add', '--', `echo ${pending}`);
    for (const tab of tabs) await expect(tab.getByRole('contentinfo')).toContainText(`${pending} pending`);
    await tabs.shift()?.close();
  }
});

test('a browser has an icon, downloads an export, and is offered nothing that only a desktop has', async ({
  browse,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'archive', '--when', 'manual');
  const page = await browse('Settings');
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export…' }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('lull.yaml');
  expect(readFileSync(await download.path(), 'utf8')).toContain('archive');

  await expect(page.getByRole('button', { name: 'Quit' })).toHaveCount(0);
  await expect(page.getByLabel('Start at login')).toHaveCount(0);
  const icon = await page.locator('link[rel=icon]').getAttribute('href');
  const response = await page.request.get(new URL(icon ?? '', page.url()).href);
  expect(response.headers()['content-type']).toBe('image/svg+xml');
});

test('a theme chosen in one tab holds in the others, whatever the system prefers', async ({ browse }) => {
  const [page, other] = [await browse('Settings'), await browse()];
  const choose = (name: string): Promise<void> =>
    page.getByRole('radiogroup', { name: 'Theme' }).getByText(name).click();
  const [light, dark] = ['rgb(255, 255, 255)', 'rgb(23, 24, 27)'];
  await choose('Dark');
  await expect(other.locator('body')).toHaveCSS('background-color', dark);
  await other.emulateMedia({ colorScheme: 'dark' });
  await choose('Light');
  await expect(other.locator('body')).toHaveCSS('background-color', light);
  await other.reload();
  await expect(other.getByRole('contentinfo')).toBeVisible();
  await expect(other.locator('body')).toHaveCSS('background-color', light);
  await choose('System');
  await expect(other.locator('body')).toHaveCSS('background-color', dark);
});

test('a restore made in a browser leaves the page connected', async ({ browse, sandbox }) => {
  await sandbox.json('queue', 'set', 'kept', '--when', 'manual');
  const page = await browse('Settings');
  await page.getByRole('button', { name: 'Back up now' }).click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('Backed up.');
  await page.getByRole('list', { name: 'Backups' }).getByRole('button').first().click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Restore' }).click();
  await expect(page.getByRole('region', { name: 'Restored from a backup' })).toBeVisible();
  await sandbox.json('add', '--queue', 'kept', '--', 'true');
  await expect(page.getByRole('contentinfo')).toContainText('1 pending');
});

test('a page of another origin cannot make a call, even with the token', async ({
  browse,
  server,
  sandbox,
}) => {
  const site = createServer((_request, response) => response.end('Another site')).listen(0, '127.0.0.1');
  await once(site, 'listening');
  const page = await browse();
  const body = JSON.stringify({ command: 'true' });
  const post = (): Promise<string> =>
    page.evaluate(
      async ([url, sent]) =>
        (await fetch(`${url}api/jobs.add`, { method: 'POST', mode: 'no-cors', body: sent })).type,
      [server.url, body],
    );
  try {
    await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
    await expect(post()).rejects.toThrow('Failed to fetch');
  } finally {
    site.close().closeAllConnections();
  }
  expect((await sandbox.json('status')).jobs).toMatchObject({ pending: 0, running: 0, succeeded: 0 });
});
