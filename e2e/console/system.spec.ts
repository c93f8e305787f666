import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../core/src/contract/index.ts';
import { expect, openScreen, test } from '../support/app.ts';

test('System shows the engine, and every keyed timer with its snapshot', async ({ launch, sandbox }) => {
  const { page, pid } = await launch();
  await page.getByRole('button', { name: 'System' }).click();
  const engine = page.getByRole('region', { name: 'Engine' });
  await expect(engine).toContainText(`process ${pid}`);
  await expect(page.getByRole('region', { name: 'Storage' })).toContainText(sandbox.home);

  const timers: { label: string }[] = await sandbox.json('timers');
  const table = page.getByRole('table', { name: 'Keyed timers' });
  expect(timers.length).toBeGreaterThan(0);
  await expect(table.getByRole('rowheader')).toHaveText(timers.map(({ label }) => label));
  await table.getByRole('button').first().click();
  await expect(table.getByRole('term')).toContainText([
    'Mode',
    'Registration',
    'Generation',
    'Stale wake-ups',
  ]);
});

test('System shows the checks of lull doctor, each with its fix', async ({ launch, sandbox }) => {
  const { page } = await launch('System');
  await page.getByRole('button', { name: 'Run checks' }).click();
  const results = page.getByRole('list', { name: 'Results' }).getByRole('listitem');
  await expect(results.filter({ hasText: /^Catalog/ })).toContainText('OK');
  const { checks }: { checks: Check[] } = await sandbox.json('doctor');
  await expect(results).toHaveCount(checks.length);
  const autostart = results.filter({ hasText: /^Autostart/ });
  const { message } = checks.find(({ name }) => name === 'autostart') ?? {};
  await expect(autostart).toHaveText(
    `AutostartWarning${message} Turn on "Start at login" in the app's Settings.`,
  );

  await openScreen(page, 'Settings');
  await page.getByLabel('Start at login').click();
  await expect(page.getByLabel('Start at login')).toBeChecked();
  await openScreen(page, 'System');
  await page.getByRole('button', { name: 'Run checks' }).click();
  await expect(autostart).toContainText('OK');
});

test('an unreachable engine is reported until it is back', async ({ launch, sandbox }) => {
  const catalog = join(sandbox.home, 'catalog.db');
  mkdirSync(catalog, { recursive: true });
  const { page } = await launch();
  await expect(page.getByRole('heading', { name: 'The engine cannot be reached' })).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText('Engine unreachable');

  rmdirSync(catalog);
  await expect(page.getByText('No schedules yet')).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText('Desktop engine running');
});
