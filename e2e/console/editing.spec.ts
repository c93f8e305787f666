import type { Locator, Page } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { check, checkFit, narrow } from '../support/looks.ts';

const row = (page: Page, name: string): Locator =>
  page
    .getByRole('grid', { name: 'Jobs' })
    .getByRole('row')
    .filter({ has: page.getByText(name, { exact: true }) });

async function openForm(page: Page, name: string, action: string): Promise<Locator> {
  await row(page, name).click({ button: 'right' });
  await page.getByRole('menuitem', { name: action, exact: true }).click();
  return page.getByRole('dialog');
}

test('an edit saves only what was edited, and shows a conflict first', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--name', 'pack', '--in', '1h', '--timeout', '1m', '--', 'tar', 'cf', 'a b.tar');
  const before = await sandbox.json('show', '1');
  const app = await launch('Queues');
  const { page } = app;
  await narrow(app);
  await row(page, 'pack').click();
  await checkFit(page, 'The inspector of a waiting job');
  await page.getByRole('button', { name: 'Edit…' }).click();
  const form = page.getByRole('dialog');
  await form.getByLabel('Timeout').fill('5m');
  await sandbox.json('edit', '1', '--timeout', '2m', '--priority', 'low');
  await form.getByRole('button', { name: 'Save job' }).click();
  await expect(form.getByRole('alert')).toContainText(
    'Changed elsewhere since you opened this form: Timeout.',
  );
  expect((await sandbox.json('show', '1')).payload.timeoutMs).toBe(120_000);

  await check(page, 'A conflict in an edit');
  await form.getByRole('button', { name: 'Save anyway' }).click();
  await expect(form).toBeHidden();
  expect(await sandbox.json('show', '1')).toMatchObject({
    priority: 'low',
    runAt: before.runAt,
    payload: { ...before.payload, timeoutMs: 300_000 },
  });
});

test('if the job starts while its form is open, what was typed is added as a copy', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('add', '--name', 'greet', '--paused', '--', 'echo old >> log');
  const { page } = await launch('Queues');
  const form = await openForm(page, 'greet', 'Edit…');
  await form.getByRole('textbox', { name: 'Command', exact: true }).fill('echo new >> log');
  await sandbox.json('job', 'resume', '1');
  await expect(form.getByRole('alert')).toContainText('Job 1 has ended');
  await expect(form.getByRole('button', { name: 'Save job' })).toBeDisabled();
  await form.getByRole('button', { name: 'Add as a copy' }).click();
  await expect.poll(() => sandbox.read('log')).toBe('old\nnew\n');
});

test('a failed job is edited and run again in place, which brings back what followed it', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('add', '--name', 'check', '--', 'exit 3');
  await sandbox.json('add', '--after', '1', '--', 'echo next >> log');
  const { page } = await launch('Queues');
  await expect(row(page, 'check')).toContainText('Failed');
  const form = await openForm(page, 'check', 'Copy…');
  await expect(form).toContainText('Job 2 stays cancelled');
  await expect(form).not.toContainText('lull ');
  await page.keyboard.press('Escape');
  await expect(form).toBeHidden();

  await openForm(page, 'check', 'Edit and run again…');
  await expect(form).toContainText('brings back 1 job');
  await form.getByRole('textbox', { name: 'Command', exact: true }).fill('echo mended >> log');
  await check(page, 'A failed job that is edited');
  await form.getByRole('button', { name: 'Run again' }).click();
  await expect(page.getByText('Retried job 1, which brought back 1 job.').first()).toBeVisible();
  await expect.poll(() => sandbox.read('log')).toBe('mended\nnext\n');
  expect(await sandbox.json('jobs')).toHaveLength(2);
});

test('a job that has succeeded is edited and run again as a copy', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--name', 'check', '--env', 'WORD=kept', '--', 'true');
  const { page } = await launch('Queues');
  await expect(row(page, 'check')).toContainText('Succeeded');
  const form = await openForm(page, 'check', 'Edit and run again…');
  await form.getByRole('textbox', { name: 'Command', exact: true }).fill('echo $WORD > log');
  await form.getByRole('button', { name: 'Add job' }).click();
  await expect.poll(() => sandbox.read('log')).toBe('kept\n');
  await page.getByRole('tab', { name: 'Journal' }).click();
  await expect(page.getByRole('list', { name: 'Journal' })).toContainText('From job 1. Command: changed');
});

test("a schedule's job offers only its start time", async ({ launch, sandbox }) => {
  await sandbox.json('schedule', 'add', 'nightly', '@yearly', '--queue', 'idle', '--', 'true');
  await sandbox.json('queue', 'pause', 'idle');
  await sandbox.json('schedule', 'run', 'nightly');
  const { page } = await launch('Queues');
  const form = await openForm(page, 'nightly', 'Edit…');
  await expect(form).toContainText('belongs to schedule "nightly"');
  await expect(form).not.toContainText('lull ');
  await form.getByLabel('Start').selectOption('in');
  await form.getByLabel('Delay').fill('2h');
  await form.getByRole('button', { name: 'Save job' }).click();
  await expect(form).toBeHidden();
  expect(Date.parse((await sandbox.json('show', '1')).runAt)).toBeGreaterThan(Date.now() + 3_600_000);
});
