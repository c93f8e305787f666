import { expect, test, until } from '../support/app.ts';

test('output is live and coloured, and markup stays text', async ({ launch, sandbox }) => {
  const name = '<img src=x> & <b>name</b>';
  const script = [
    String.raw`printf 'plain <b>bold</b>\ncopied 10%%\r\033[3'`,
    until('go'),
    String.raw`printf '1mcopied 100%%\033[0m\n'`,
  ];
  await sandbox.json('add', '--name', name, '--', script.join('; '));
  const { page, electron } = await launch('Queues');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.getByRole('row', { name }).click();
  const output = page.getByRole('log', { name: 'Output' });
  await expect(page.getByRole('heading', { name })).toBeVisible();
  await expect(output).toHaveText('plain <b>bold</b> copied 10%');

  sandbox.write('go');
  await expect(output).toHaveText('plain <b>bold</b> copied 100%');
  await expect(output.getByText('copied 100%')).toHaveCSS('color', 'rgb(191, 39, 48)');
  await expect(page.locator('img, b')).toHaveCount(0);

  await page.getByRole('button', { name: 'Copy output' }).click();
  await expect
    .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('plain <b>bold</b>\ncopied 100%\n');
});

test('long output follows its end until it is scrolled up', async ({ launch, sandbox }) => {
  await sandbox.json(
    'add',
    '--name',
    'chatty',
    '--',
    `seq -f 'line %.0f' 700000; ${until('go')}; echo the end`,
  );
  const { page } = await launch('Queues');
  await page.getByRole('row', { name: 'chatty' }).click();
  const output = page.getByRole('log', { name: 'Output' });
  await expect(output).toContainText('line 700000');
  expect((await output.innerText()).length).toBeLessThan(50_000);

  await output.press('Home');
  await expect(output).toContainText('line 1 line 2 ');
  sandbox.write('go');
  await expect(page.getByText(/MB written/)).toBeVisible();
  await expect(output).toContainText('line 1 line 2 ');
  await page.getByRole('button', { name: 'Jump to the end' }).click();
  await expect(output).toContainText('the end');
});

test('output past the cap says how much was cut', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--name', 'flood', '--', `seq -f '%099.0f' 200000; echo the end`);
  const { page } = await launch('Queues');
  await page.getByRole('row', { name: /Succeeded flood/ }).click();
  await expect(page.getByText(/^20 MB written, of which [\d.]+ MB was cut/)).toBeVisible();
  await expect(page.getByRole('log', { name: 'Output' })).toContainText('the end');
});

test('each run keeps its own output and outcome, through Retry and Cancel', async ({ launch, sandbox }) => {
  await sandbox.json(
    'add',
    '--name',
    'flaky',
    '--',
    `if [ -e tried ]; then echo second; ${until('never')}; else touch tried; echo first; exit 7; fi`,
  );
  const { page } = await launch('Queues');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await page.getByRole('row', { name: 'flaky' }).click();
  await expect(inspector.getByRole('log')).toHaveText('first');
  await inspector.getByRole('button', { name: 'Retry' }).click();
  await expect(inspector.getByRole('log')).toHaveText('second');

  await inspector.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Cancel job' }).click();
  await expect(inspector.getByRole('option')).toHaveText([/Run 2.*Cancelled/, /Run 1.*Failed.*exit 7/]);
  await inspector.getByRole('option', { name: /Run 1/ }).click();
  await expect(inspector.getByRole('log')).toHaveText('first');

  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector.getByRole('region', { name: 'What it runs' })).toContainText(sandbox.work);
  await inspector.getByRole('tab', { name: 'Journal' }).click();
  await expect(inspector.getByRole('list', { name: 'Journal' })).toContainText('Retried by hand');
});
