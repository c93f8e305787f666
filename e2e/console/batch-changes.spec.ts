import { renameSync, rmSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { expect, openScreen, test } from '../support/app.ts';

const [OLD, NEW] = ['echo old {name} >> log', 'echo new {name} >> log'];

async function choose(page: Page, action: string): Promise<void> {
  await page.getByRole('button', { name: /^Actions for (?!job \d)/ }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

const aboutOf = (page: Page) => page.getByRole('region', { name: 'About the batch' });

test('a changed command is tried without a record, saved beside a change made elsewhere, and redone on request', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a', 'b']) sandbox.write(`photos/${name}`);
  const { page } = await launch('Batches');
  await sandbox.json('each', 'photos', '--', OLD);
  await page.getByRole('button', { name: 'photos', exact: true }).click();
  const about = aboutOf(page);
  await expect(about).toContainText(/2 of 2.*Finished/);

  await choose(page, 'Edit and run');
  const form = page.getByRole('dialog', { name: 'Edit photos' });
  await form.getByRole('textbox', { name: 'Command' }).fill(NEW);
  await form.getByRole('button', { name: 'Try one file' }).click();
  await expect(form.getByRole('region', { name: 'Trial' })).toContainText(
    /Succeeded.*does not count this run/,
  );
  await sandbox.json('each', 'photos', '--exclude', '*.tmp', '--', OLD);
  await form.getByRole('button', { name: 'Save and run' }).click();
  const question = page.getByRole('alertdialog', { name: 'Redo the files that are done?' });
  await expect(question).toContainText('2 files were done with an earlier command');
  await question.getByRole('button', { name: 'Save without redoing' }).click();
  await expect(about).toContainText(/0 of 2.*Command changed.*except \*\.tmp.*echo new/);

  sandbox.write('log');
  await about.getByRole('button', { name: 'Redo 2 files' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Redo 2 files' }).click();
  await expect(about).toContainText(/2 of 2.*Finished/);
  await expect(page.getByRole('radio', { name: 'Succeeded 2' })).toBeAttached();
  expect(sandbox.read('log').trim().split('\n').toSorted()).toEqual(['new a', 'new b']);
});

test('a new batch asks before it changes one that exists', async ({ launch, sandbox }) => {
  sandbox.write('photos/a');
  const { page } = await launch('Batches');
  await sandbox.json('each', 'photos', '--watch', '--queue', 'idle', '--', OLD);
  await page.getByRole('button', { name: 'New batch' }).click();
  const form = page.getByRole('dialog', { name: 'New batch' });
  await form.getByRole('textbox', { name: 'Folder', exact: true }).fill(sandbox.path('photos'));
  await form.getByRole('textbox', { name: 'Command' }).fill(OLD);
  await expect(form).toContainText('Start changes the existing batch photos.');
  await form.getByRole('button', { name: 'Start' }).click();
  const question = page.getByRole('alertdialog', { name: 'Change the existing batch photos?' });
  await expect(question.getByRole('row', { name: 'Watching on off' })).toBeVisible();
  await question.getByRole('button', { name: 'Go back' }).click();
  expect((await sandbox.json('batch', 'show', 'photos')).spec.watch).toBe(true);

  await form.getByRole('button', { name: 'Start' }).click();
  await question.getByRole('button', { name: 'Change and run' }).click();
  await expect(aboutOf(page)).toContainText('All files');
  await expect(aboutOf(page)).not.toContainText('as they appear');
});

test('a batch whose folder is renamed needs attention, and goes on in the new place', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a', 'b', 'c']) sandbox.write(`photos/${name}`, name === 'c' ? 'bad' : '');
  const { page } = await launch();
  await sandbox.json('each', 'photos', '--queue', 'idle', '--', '! grep bad {}');
  renameSync(sandbox.path('photos'), sandbox.path('pictures'));
  const attention = page.getByRole('region', { name: 'Needs attention' });
  await expect(attention).toContainText('is missing. 3 files are not done.', { timeout: 30_000 });
  await attention.getByRole('button', { name: /is missing/ }).click();
  const about = aboutOf(page);
  await expect(about).toContainText(/0 of 3.*Folder missing/);

  await about.getByRole('button', { name: 'Change folder' }).click();
  const dialog = page.getByRole('dialog', { name: 'Change the folder of photos' });
  await dialog.getByRole('textbox').fill(sandbox.work);
  await dialog.getByRole('button', { name: 'Use this folder' }).click();
  await expect(dialog).toContainText('such as a, are not in');
  await dialog.getByRole('textbox').fill(sandbox.path('pictures'));
  await dialog.getByRole('button', { name: 'Use this folder' }).click();
  await page.getByRole('button', { name: 'Run this queue now' }).click();
  await expect(about).toContainText('2 of 31 failed');

  rmSync(sandbox.path('pictures/c'));
  await page.getByRole('button', { name: 'Retry 1 failure' }).click();
  await expect(about).toContainText(/2 of 2.*Finished/);
  await expect(page.getByRole('radio', { name: 'Failed 0' })).toBeAttached();
  await openScreen(page, 'Overview');
  await expect(attention).toBeHidden();
});

test('a new batch offers to continue the one whose folder has moved there', async ({ launch, sandbox }) => {
  sandbox.write('photos/a');
  const { page } = await launch('Batches');
  await sandbox.json('each', 'photos', '--', 'cat {}');
  await expect(page.getByRole('table', { name: 'Batches' })).toContainText('Finished');
  renameSync(sandbox.path('photos'), sandbox.path('pictures'));
  await page.getByRole('button', { name: 'New batch' }).click();
  const form = page.getByRole('dialog', { name: 'New batch' });
  await form.getByRole('textbox', { name: 'Folder', exact: true }).fill(sandbox.path('pictures'));
  await form.getByRole('textbox', { name: 'Command' }).fill('cat {}');
  await form.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('alertdialog', { name: 'Is this the folder of photos?' })).toBeVisible();
  await page.getByRole('button', { name: 'Continue it here' }).click();
  await expect(aboutOf(page)).toContainText(/1 of 1.*Finished.*pictures/);
});
