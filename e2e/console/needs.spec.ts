import { rmSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { expect, test, until } from '../support/app.ts';
import { call, choose } from '../support/console.ts';
import { check, narrow } from '../support/looks.ts';

const needAt = (page: Page, place: number): Locator => page.getByRole('group', { name: `Need ${place}` });
const during = (need: Locator): Locator =>
  need.getByRole('checkbox', { name: 'It must also hold during the run' });

async function addNeed(page: Page, place: number, kind: string): Promise<Locator> {
  await page.getByRole('button', { name: 'Add a need' }).click();
  await needAt(page, place).getByRole('combobox').selectOption(kind);
  return needAt(page, place);
}

test('a need that must hold during the run does what the form said, and the job says why', async ({
  launch,
  sandbox,
}) => {
  const [drive, allowed] = [sandbox.write('drive'), sandbox.write('allowed')];
  const { page } = await launch('Queues');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await page.getByRole('button', { name: 'New job' }).click();
  await page.getByRole('textbox', { name: 'Command' }).fill(until(sandbox.path('go')));
  await page.getByRole('button', { name: 'More options' }).click();

  const path = await addNeed(page, 1, 'A path or drive');
  await path.getByRole('textbox').fill(drive);
  await during(path).check();
  await page.getByLabel('If a crash loses its run').selectOption('fail');
  await expect(during(path)).toHaveAccessibleDescription(/the job fails/);
  await page.getByLabel('If a crash loses its run').selectOption('');
  await expect(during(path)).toHaveAccessibleDescription(/starts over when it is back/);
  const line = await addNeed(page, 2, 'A check to pass');
  await line.getByRole('textbox').fill(`test -e ${allowed}`);
  await during(line).check();
  await expect(during(line)).toHaveAccessibleDescription(/paused until it holds again/);
  await page.getByRole('button', { name: 'Add job' }).click();
  await expect(inspector).toContainText('Running');

  rmSync(allowed);
  await expect(inspector).toContainText(/Paused.*Waiting for the check "test -e/);
  await expect(inspector.getByRole('option', { name: 'Run 1' })).toContainText('Paused');
  await expect(page.getByRole('table', { name: 'Queues' })).toContainText('Waiting for the check');
  rmSync(drive);
  await expect(inspector).toContainText(/Pending.*Waiting for/);
  for (const name of ['drive', 'allowed', 'go']) sandbox.write(name);
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText(/Succeeded.*Needs throughout.*drive.*Attempts1 of 1/, {
    timeout: 60_000,
  });
});

test('a schedule takes a charge, free space and a program in fields of their own', async ({
  launch,
  sandbox,
}) => {
  test.slow();
  const app = await launch('Schedules');
  const { page } = app;
  await narrow(app);
  await page.getByRole('button', { name: 'New schedule' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('backup');
  await page.getByRole('textbox', { name: 'Command' }).fill('true');
  await page.getByRole('button', { name: 'More options' }).click();
  const charge = (await addNeed(page, 1, 'battery:PERCENT')).getByRole('textbox', { name: 'Least charge' });
  const free = await addNeed(page, 2, 'Free space');
  const [size, folder] = [free.getByLabel('At least'), free.getByLabel('Free in')];
  const program = (await addNeed(page, 3, 'no-process:NAME')).getByRole('textbox', { name: 'Program' });
  await addNeed(page, 4, 'unmetered');
  await charge.fill('140');
  await size.fill('10');
  await program.fill('/usr/bin/steam');
  await during(needAt(page, 3)).check();
  await page.getByRole('button', { name: 'Add schedule' }).click();
  await expect(charge).toBeFocused();
  await expect(charge).toHaveAccessibleDescription('Give a charge from 1 to 100, such as 40.');
  await expect(size).toHaveAccessibleDescription(/"10" is not a size\. Give a number and a unit/);
  await expect(folder).toHaveAccessibleDescription(/Give a folder/);
  await expect(program).toHaveAccessibleDescription(/without its folder/);
  await check(page, 'Needs with mistakes');

  await charge.fill('40');
  await size.fill('10G');
  await folder.fill(sandbox.work);
  await program.fill('steam');
  await page.getByRole('button', { name: 'Add schedule' }).click();
  await expect(page.getByRole('region', { name: 'About the schedule' })).toContainText(
    /charge of 40%, 10 GiB to be free at .*unmetered connectionNeeds throughout"steam"/,
  );

  await page.getByRole('button', { name: 'Edit' }).click();
  await expect(size).toHaveValue('10G');
  await during(needAt(page, 4)).uncheck();
  await during(free).check();
  await page.getByRole('button', { name: 'Save schedule' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await sandbox.json('schedule', 'show', 'backup')).toMatchObject({
    job: { needs: ['battery:40', 'unmetered', 'no-process:steam'], while: [`free:10G:${sandbox.work}`] },
  });
});

test('a batch’s jobs get the needs of its form', async ({ launch, sandbox }) => {
  sandbox.write('photos/a.raw');
  const { page } = await launch('Batches');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'New batch' }).click();
  await dialog.getByRole('textbox', { name: 'Folder' }).fill(sandbox.path('photos'));
  await dialog.getByRole('textbox', { name: 'Command' }).fill('wc {}');
  await dialog.getByLabel('When', { exact: true }).selectOption('Now');
  await expect(dialog.getByLabel('When', { exact: true })).toHaveAccessibleDescription(
    'Run jobs as they come, at any hour, 4 at a time.',
  );
  await dialog.getByRole('button', { name: 'More options' }).click();
  const free = await addNeed(page, 1, 'Free space');
  await free.getByLabel('At least').fill('8000T');
  await free.getByLabel('Free in').fill(sandbox.work);
  await during(free).check();
  await dialog.getByRole('button', { name: 'Start', exact: true }).click();
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(
    'Waiting for 8000 TiB to be free',
  );
  const [batch] = (await call(page, 'batches.list', {})).items;
  expect(batch?.spec.job.while).toEqual([`free:8000T:${sandbox.work}`]);
});

test('a workflow says what its paused step waits for', async ({ launch, sandbox }) => {
  const allowed = sandbox.write('allowed');
  const { page } = await launch();
  const steps = [{ name: 'encode', run: until('go'), while: [`check:test -e ${allowed}`] }];
  await sandbox.json('workflow', 'start', sandbox.write('films.json', JSON.stringify({ steps })));
  await choose(page, 'films');
  const step = page.getByRole('main').getByRole('listitem').filter({ hasText: 'encode' });
  await expect(step).toContainText('Running');
  rmSync(allowed);
  await expect(step).toContainText(/Paused.*Waiting for the check/);
  for (const name of ['allowed', 'go']) sandbox.write(name);
  await expect(step).toContainText('Succeeded');
});
