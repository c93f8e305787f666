import { expect, test } from '../support/app.ts';
import { addRule, call, choose } from '../support/console.ts';
import { check } from '../support/looks.ts';

test('a rate is a sentence of a queue’s rules, and a job says that it waits for it', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  const dialog = page.getByRole('dialog');
  await choose(page, 'New queue');
  await dialog.getByLabel('Name', { exact: true }).fill('api');
  await addRule(page, 'Limit how often jobs start');
  await dialog.getByLabel('Starts', { exact: true }).fill('1');
  await dialog.getByLabel('Time of the rate', { exact: true }).fill('1 hour');
  await check(page, 'A rate among the rules');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Edit the rules of api' })).toContainText(
    'Start at most 1 job in any 1 hour.',
  );
  expect(await call(page, 'queues.list', {})).toContainEqual(expect.objectContaining({ rate: '1/h' }));

  for (const word of ['first', 'second']) await sandbox.json('add', '--queue', 'api', '--', 'echo', word);
  await expect(page.getByText(/the queue's rate of 1\/h, until/).first()).toBeVisible();
  await check(page, 'Waiting for a rate');
});

test('a batch is told to halt in its form, says why it has, and is resumed', async ({ launch, sandbox }) => {
  for (const name of 'abcde') sandbox.write(`photos/${name}`);
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  const { page } = await launch('Batches');
  await page.getByRole('button', { name: 'New batch' }).click();
  const form = page.getByRole('dialog', { name: 'New batch' });
  await form.getByRole('textbox', { name: 'Folder', exact: true }).fill(sandbox.path('photos'));
  await form.getByRole('textbox', { name: 'Command' }).fill('test -e ../mended -a -e {}');
  await form.getByLabel('When', { exact: true }).selectOption('default');
  await form.getByText('More options').click();
  const haltAfter = form.getByRole('textbox', { name: 'Halt after this many failures' });
  await haltAfter.fill('some');
  await form.getByRole('button', { name: 'Start' }).click();
  await expect(haltAfter).toHaveAccessibleDescription(/"some" is not a number of failures/);
  await haltAfter.fill('2');
  await check(page, 'Halting in the batch form');
  await form.getByRole('button', { name: 'Start' }).click();

  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(
    /0 of 5Halted2 failed0%Waiting to be resumed.*reached the limit of 2.*Halts after2 failures/,
  );
  await expect(page.getByRole('button', { name: /retry|resume/i })).toHaveText(['Retry and resume']);
  await check(page, 'A halted batch');
  sandbox.write('mended');
  await page.getByRole('button', { name: 'Retry and resume' }).click();
  await expect(about).toContainText(/5 of 5.*Finished/);
});
