import { expect } from '../support/app.ts';
import { choose } from '../support/console.ts';
import { test } from '../support/web.ts';

test('an empty draft takes the queue in view, and one with a command keeps its own', async ({ browse }) => {
  const page = await browse('Queues');
  const form = page.getByRole('dialog', { name: 'New job' });
  async function reopenIn(queue: string): Promise<void> {
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: queue, exact: true }).click();
    await page.getByRole('button', { name: 'New job' }).first().click();
  }
  await reopenIn('default');
  await expect(form.getByLabel('Queue')).toHaveValue('default');
  await reopenIn('idle');
  await expect(form.getByLabel('Queue')).toHaveValue('idle');
  await form.getByRole('textbox', { name: 'Command' }).fill('make all');
  await reopenIn('default');
  await expect(form.getByLabel('Queue')).toHaveValue('idle');
});

test('Edit saves that a batch takes every file each time', async ({ browse, sandbox }) => {
  sandbox.write('photos/a.jpg');
  await sandbox.json('each', 'photos', '--name', 'Photos', '--queue', 'default', '--', 'test -e {}');
  const page = await browse();
  await choose(page, 'Photos');
  await page.getByRole('button', { name: 'Actions for Photos' }).click();
  await page.getByRole('menuitem', { name: /^Edit/ }).click();
  await page.getByRole('button', { name: 'More options' }).click();
  await page.getByText('Process every file each time').click();
  await page.getByRole('button', { name: 'Save and run' }).click();
  await expect.poll(async () => (await sandbox.json('batch', 'show', 'Photos')).spec.again).toBe(true);
});
