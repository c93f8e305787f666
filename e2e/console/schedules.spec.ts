import { expect, openScreen, test } from '../support/app.ts';
import { call } from '../support/console.ts';
import { ZONES } from '../support/zones.ts';

test('a schedule made in the editor fires a real command', async ({ launch, sandbox }) => {
  const { page } = await launch();
  await page.getByRole('button', { name: 'Add a schedule' }).click();
  const editor = page.getByRole('dialog', { name: 'New schedule' });
  const preview = editor.getByRole('region', { name: 'Preview' });
  const cron = editor.getByRole('textbox', { name: 'Cron expression' });
  await editor.getByRole('textbox', { name: 'Name' }).fill('Greeting');
  await editor.getByRole('textbox', { name: 'Command' }).fill('echo hello > greeting');
  await editor.getByRole('textbox', { name: 'Folder' }).fill(sandbox.work);

  await editor.getByLabel('Repeat').selectOption('weekly');
  await editor.getByRole('textbox', { name: 'At', exact: true }).fill('7:00');
  await editor.getByRole('button', { name: 'Fri' }).click();
  await expect(preview.getByRole('listitem')).toHaveText(Array(5).fill(/^(Mon|Tue|Wed|Thu) .*07:00/));
  await expect(preview).toContainText(ZONES.engine);
  await editor.getByRole('button', { name: 'Zone, overlap and limits' }).click();
  await editor.getByLabel('Time zone').selectOption(ZONES.schedule);
  await expect(preview).toContainText(ZONES.schedule);
  await expect(preview.getByRole('listitem')).toHaveText(Array(5).fill(/^(Mon|Tue|Wed|Thu) .*07:00/));
  await expect(preview).toContainText('asleep at 07:00');

  await editor.getByLabel('Repeat').selectOption('cron');
  await expect(cron).toHaveValue('0 7 * * 1-4');
  await cron.fill('61 * * * *');
  await expect(cron).toHaveAccessibleDescription(/61/);
  await cron.fill('*/2 * * * * *');
  await editor.getByRole('button', { name: 'Add schedule' }).click();

  await expect.poll(() => sandbox.read('greeting')).toBe('hello\n');
  await page.getByRole('button', { name: 'Pause', exact: true }).click();
  await expect(page.getByText('None until it is resumed.')).toBeVisible();
  await page
    .getByRole('row', { name: /Succeeded/ })
    .first()
    .click();
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toContainText(/Greeting due \w+/);
});

test('an edit keeps all that was not touched', async ({ launch, sandbox }) => {
  const { page } = await launch('Schedules');
  const before = await call(page, 'schedules.add', {
    name: 'report',
    cron: '0 7 * * MON-fri',
    tz: 'Asia/Tokyo',
    jitterMs: 5_415_000,
    job: {
      command: ['sh', '-c', 'printf "%s|%s|" "$KEY" "$PADDED" > seen; cat >> seen'],
      cwd: sandbox.work,
      path: '/opt/tools:/usr/bin:/bin',
      stdin: 'a\r\nb',
      timeoutMs: 5_415_001,
      env: { KEY: 'one\ntwo', PADDED: ' a=b ' },
    },
  });
  await page.getByRole('button', { name: 'Actions for report' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await expect(page.getByLabel('Repeat')).toHaveValue('weekly');
  await page.getByRole('textbox', { name: 'Attempts' }).fill('3');
  await page.getByRole('button', { name: 'Save and run now' }).click();

  await expect.poll(() => sandbox.read('seen')).toBe('one\ntwo| a=b |a\r\nb');
  const { cron, settings, job } = await call(page, 'schedules.get', { name: 'report' });
  expect({ cron, settings, job }).toEqual({
    cron: before.cron,
    settings: before.settings,
    job: { ...before.job, attempts: 3 },
  });
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toContainText(
    'report run by hand',
  );
});

test('a pasted crontab arrives paused, without its bad line, and only once', async ({ launch, sandbox }) => {
  const crontab = 'COLOUR=teal\n30 2 * * * backup "<b>all</b>"\n61 * * * * broken\n@hourly sync';
  const { page } = await launch();
  const dialog = page.getByRole('dialog', { name: 'Import crontab' });
  const lines = dialog.getByRole('listitem');
  await page.getByRole('button', { name: 'Import a crontab' }).click();
  await dialog.getByRole('textbox', { name: 'Crontab' }).fill(crontab);
  await expect(lines).toHaveText([/Line 2.*New.*<b>all<\/b>.*COLOUR/, /Line 3.*Problem.*61/, /Line 4.*New/]);
  await expect(dialog).toContainText('Imported schedules start paused, because cron still runs them.');
  await dialog.getByRole('button', { name: 'Import 2 schedules' }).click();
  await expect(page.getByRole('row', { name: /Paused/ })).toHaveCount(2);

  await page.getByRole('button', { name: 'Import crontab' }).click();
  await dialog.getByText('From a file').click();
  await dialog.getByRole('textbox', { name: 'File' }).fill(sandbox.write('crontab', crontab));
  await expect(lines).toHaveText([/Imported/, /Problem/, /Imported/]);
  await expect(dialog.getByRole('button', { name: 'Import', exact: true })).toBeDisabled();
});

test('a schedule is found, backfilled by the count it confirmed, and removed', async ({ launch }) => {
  const { page } = await launch('Schedules');
  for (const name of ['export', 'sync'])
    await call(page, 'schedules.add', {
      name,
      cron: '0 7 * * *',
      tz: ZONES.schedule,
      job: { command: 'true' },
    });
  const choose = async (action: string): Promise<void> => {
    await page.getByRole('button', { name: 'Actions for export' }).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await page.getByRole('searchbox').fill('nothing');
  await expect(page.getByText('No schedules match “nothing”')).toBeVisible();
  await page.getByRole('searchbox').fill('exp');
  await expect(page.getByRole('rowheader')).toHaveText(['export']);

  await choose('Backfill');
  await page.getByRole('textbox', { name: 'From' }).fill('2024-03-01');
  await page.getByRole('textbox', { name: 'To' }).fill('2024-03-03');
  await page.getByRole('button', { name: 'Add 3 runs' }).click();
  await call(page, 'schedules.run', { name: 'sync' });
  await choose('Show in Queues');
  await expect(page.getByRole('radio', { name: 'Succeeded 3' })).toBeAttached();
  await page.getByRole('button', { name: 'Remove this filter' }).click();
  await expect(page.getByRole('radio', { name: 'Succeeded 4' })).toBeAttached();

  await openScreen(page, 'Schedules');
  await page.getByRole('button', { name: 'export', exact: true }).click();
  await choose('Remove');
  await page.getByRole('button', { name: 'Remove schedule' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['sync']);
});

test('the runs of a backfill show their dates while they wait', async ({ launch }) => {
  const { page } = await launch('Queues');
  await call(page, 'queues.pause', { name: 'default' });
  await call(page, 'schedules.add', {
    name: 'export',
    cron: '0 7 29 2 *',
    tz: ZONES.schedule,
    job: { command: 'true' },
  });
  await call(page, 'schedules.backfill', {
    name: 'export',
    from: '2020-01-01T00:00:00.000Z',
    to: '2025-01-01T00:00:00.000Z',
  });
  await expect(page.getByRole('row', { name: /export/ })).toHaveText([
    /Due .*2024.*Waiting/,
    /Due .*2020.*Waiting/,
  ]);
});
