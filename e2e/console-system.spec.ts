import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app.ts';

test('System shows the engine, and every keyed timer with its snapshot', async ({ launch, sandbox }) => {
  const { page, pid } = await launch();
  await page.getByRole('button', { name: 'System' }).click();
  const engine = page.getByRole('region', { name: 'Engine' });
  await expect(engine).toContainText(`process ${pid}`);
  await expect(engine).toContainText(sandbox.home);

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

test('an engine that cannot be reached is said to be so, until it is back', async ({ launch, sandbox }) => {
  const catalog = join(sandbox.home, 'catalog.db');
  mkdirSync(sandbox.home);
  writeFileSync(catalog, 'This is not a catalog. '.repeat(100));
  const { page } = await launch();
  await expect(page.getByRole('heading', { name: 'The engine cannot be reached' })).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText('Engine unreachable');

  rmSync(catalog);
  await expect(page.getByText('No schedules yet')).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText('Desktop engine running');
});
