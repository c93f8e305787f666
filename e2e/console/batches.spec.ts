import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { expect, openScreen, test, until } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { startPowerManager } from '../support/desktop-services.ts';

/** Drags from outside the window, as a file manager does. */
async function drop(page: Page, path: string): Promise<void> {
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
}

async function describeBatch(page: Page, folder: string, command: string): Promise<Locator> {
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await drop(page, folder);
  await dialog.getByRole('textbox', { name: 'Command' }).fill(command);
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  return dialog;
}

async function choose(page: Page, action: string): Promise<void> {
  await page.getByRole('button', { name: /^Actions for (?!job \d)/ }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('a dropped folder is previewed, tried and run, and only its failures are retried', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a', 'b', '<b>c $(d)', 'e', 'f', 'g']) sandbox.write(`photos/${name}.raw`, 'good\n');
  sandbox.write('photos/notes.txt');
  const { page } = await launch();
  const dialog = await describeBatch(page, sandbox.path('photos'), 'echo {name} >> ../ran; grep good {}');
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await expect(preview).toContainText('7 files match');
  await dialog.getByRole('textbox', { name: 'Only these files' }).fill('*.raw, *.jpg');
  await expect(preview).toContainText('6 files match');
  await expect(preview.getByRole('list', { name: 'Sample commands' }).getByRole('listitem')).toHaveText([
    /grep good .*\.raw/,
    /grep/,
    /grep/,
  ]);

  await dialog.getByRole('button', { name: 'Try one file' }).click();
  await expect(dialog.getByRole('region', { name: 'Trial' })).toContainText('Succeeded');
  await expect(dialog.getByRole('log', { name: 'Output' })).toContainText('good');
  await expect(preview).toContainText('5 to run');

  const broken = ['y.raw', 'z.raw'];
  for (const name of broken) sandbox.write(`photos/${name}`, 'broken\n');
  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/6 of 8\d failed/);
  await expect(page.getByRole('row', { name: /<b>c \$\(d\)\.raw/ })).toBeVisible();
  await about.getByRole('button', { name: '2 failed' }).click();
  await expect(page.getByRole('row', { name: /\.raw/ })).toHaveCount(2);
  expect(sandbox.read('ran').trim().split('\n')).toHaveLength(8);

  sandbox.write('ran');
  for (const name of broken) sandbox.write(`photos/${name}`, 'good\n');
  await page.getByRole('button', { name: 'Retry 2 failures' }).click();
  await expect(page.getByRole('radio', { name: 'Succeeded 8' })).toBeAttached();
  expect(sandbox.read('ran').trim().split('\n').toSorted()).toEqual(broken);
});

test('a batch is paused, cancelled with its count, edited, repeated and removed', async ({
  launch,
  sandbox,
}) => {
  for (let photo = 1; photo <= 6; photo += 1) sandbox.write(`photos/${photo}.raw`);
  const { page } = await launch();
  const dialog = await describeBatch(page, sandbox.path('photos'), `${until('../go')}; ls {}`);
  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/0 of 6.*Working/);
  await page.getByRole('button', { name: 'Pause', exact: true }).click();
  await expect(about).toContainText('Paused');
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await choose(page, 'Cancel');
  await page.getByRole('button', { name: 'Cancel 6 jobs' }).click();
  await expect(about).toContainText('6 cancelled');

  sandbox.write('go');
  await choose(page, 'Edit and run');
  await page.getByRole('textbox', { name: 'Leave out' }).fill('6.raw');
  await page.getByRole('button', { name: 'Save and run' }).click();
  await expect(page.getByRole('radio', { name: 'Succeeded 5' })).toBeAttached();
  await expect(about).toContainText('Finished');
  sandbox.write('photos/7.raw');
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(page.getByRole('radio', { name: 'Succeeded 6' })).toBeAttached();

  sandbox.write('photos/8.raw');
  await choose(page, 'Repeat on a schedule');
  await page.getByRole('button', { name: 'Add and run now' }).click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText(/Succeeded.*A pass over/);
  await choose(page, 'Remove');
  await page.getByRole('button', { name: 'Remove schedule' }).click();
  await openScreen(page, 'Batches');
  await expect(page.getByRole('table', { name: 'Batches' })).toContainText(/Finished.*7 of/);

  await choose(page, 'Remove');
  await page.getByRole('button', { name: 'Remove batch' }).click();
  await expect(page.getByRole('heading', { name: 'Drop a folder here' })).toBeVisible();
});

test('a dropped file is refused, and a starting point says that its program is missing', async ({
  launch,
  sandbox,
}) => {
  const bin = sandbox.path('bin');
  mkdirSync(bin);
  for (const name of ['sh', 'env', 'cp', 'cmp', 'mkdir', 'mv', 'rm', 'sync', 'touch'])
    symlinkSync(join('/usr/bin', name), join(bin, name));
  sandbox.env.PATH = bin;
  writeFileSync(join(sandbox.userHome, '.profile'), `PATH='${bin}'`);
  const { page } = await launch('Batches');
  await drop(page, sandbox.write('photos/a.jpg'));
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('"a.jpg" is a file.');

  await drop(page, sandbox.path('photos'));
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await expect(dialog.getByRole('radio', { name: /Resize.*Its program is missing/ })).toBeAttached();
  await dialog.getByText(/^Resize/).click();
  await expect(dialog).toContainText('which is not installed. Install ImageMagick');
  await dialog.getByText('Back up a folder').click();
  await expect(dialog).not.toContainText('not installed');
  await dialog.getByRole('button', { name: 'Try one file' }).click();
  await expect(dialog.getByRole('region', { name: 'Trial' })).toContainText('Succeeded');
});

test('a batch that has yielded is shown as waiting, and its job as paused', async ({ launch, sandbox }) => {
  for (const name of ['a', 'b']) sandbox.write(`photos/${name}.raw`);
  await sandbox.json('queue', 'set', 'idle', '--idle-after', '1s', '--keep-awake');
  await startPowerManager(await Bus.start(sandbox, 'session'));
  const { page } = await launch();
  const dialog = await describeBatch(page, sandbox.path('photos'), `${until('../go')}; ls {}`);
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'When I am away' });
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('contentinfo')).toContainText('Keeping the machine awake');

  await sandbox.json('queue', 'set', 'idle', '--idle-after', '3h');
  await expect(page.getByRole('row', { name: /Paused a\.raw/ })).toBeVisible();
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(
    /0 of 2Waiting.*for a lull/,
  );
  await expect(page.getByRole('contentinfo')).not.toContainText('Keeping the machine awake');
  await openScreen(page, 'Queues');
  await expect(page.getByRole('row', { name: /^idle/ })).toContainText('Waiting for a lull');
});

test('a batch that matches its own output shows a warning, and offers to exclude files', async ({
  launch,
  sandbox,
}) => {
  sandbox.write('photos/a.raw');
  const { page } = await launch();
  const dialog = await describeBatch(page, sandbox.path('photos'), 'cp {} {}.copy');
  await dialog.getByRole('checkbox', { name: 'Watch the folder' }).check();
  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/Paused.*its own output/, { timeout: 60_000 });

  await about.getByRole('button', { name: 'Leave files out' }).click();
  await page.getByRole('textbox', { name: 'Leave out' }).fill('*.copy');
  await page.getByRole('button', { name: 'Save and run' }).click();
  await expect(about).toContainText('Watching');
  await expect(about).not.toContainText('its own output');
});

test('a batch that waits is on the Overview, and runs from its own page', async ({ launch, sandbox }) => {
  for (const name of ['a', 'b']) sandbox.write(`photos/${name}.raw`);
  const { page } = await launch();
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  await sandbox.json('each', 'photos', '--queue', 'later', '--', 'cat', '{}');
  const underWay = page.getByRole('region', { name: 'Active batches' });
  await expect(underWay).toContainText('0 of 2');
  await underWay.getByRole('button', { name: 'photos', exact: true }).click();
  await page.getByRole('button', { name: 'Run this queue now' }).click();
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(/2 of 2.*Finished/);
});
