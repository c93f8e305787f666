import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LogEntry } from '../../core/src/contract/index.ts';
import { expect, isAlive, test } from '../support/app.ts';

test('the log on System is live, filters by level, and shows the fields of an entry', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('settings', '--keep-backups', '0');
  const { page, pid } = await launch('System');
  const log = page.getByRole('region', { name: 'Log', exact: true });
  const rows = log.getByRole('row').filter({ has: page.getByRole('button') });
  await expect(rows).toContainText([`The desktop engine started, as process ${pid}`]);
  await log.getByText('Warnings and errors').click();
  await expect(log).toContainText('The log has no warnings or errors.');

  await sandbox.json('add', '--', 'exit 3');
  await expect(rows).toHaveText([/WarningJob 1 failed with exit code 3\.$/]);
  await rows.getByRole('button').click();
  await expect(log.getByRole('term')).toHaveText(['Message', 'Event', 'Process', 'Job', 'Exit code']);
  await log.getByText('Errors', { exact: true }).click();
  await expect(log).toContainText('The log has no errors.');
});

test('older entries are a page away, and their text is never markup', async ({ launch, sandbox }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const lines = Array.from({ length: 20 }, (_, index) => {
    const message = index === 0 ? markup : `Entry ${index}`;
    const entry = {
      id: index + 1,
      time: new Date(),
      level: 'info',
      event: 'test',
      message,
      pid: 1,
      fields: {},
    };
    return `${JSON.stringify(entry)}\n`;
  });
  mkdirSync(sandbox.home);
  writeFileSync(join(sandbox.home, 'engine.log'), lines.join(''));
  const { page } = await launch('System');
  const log = page.getByRole('region', { name: 'Log', exact: true });
  await expect(log).toContainText('Entry 19');
  await expect(log).not.toContainText(markup);
  await log.getByRole('button', { name: 'Next' }).click();
  await expect(log.getByRole('row').last()).toContainText(markup);
  await expect(log.getByRole('button', { name: 'Next' })).toBeDisabled();
});

test('an unhandled rejection in the app is recorded once with its stack, and the app goes on until it is quit', async ({
  launch,
  sandbox,
}) => {
  const { electron, pid } = await launch('System');
  await expect.poll(() => sandbox.json('log')).toHaveLength(1);
  await electron.evaluate(() => void setTimeout(() => void Promise.reject(new TypeError('planted'))));
  await expect.poll(() => sandbox.json('log')).toHaveLength(2);
  await electron.evaluate(({ app }) => void setTimeout(() => app.quit()));
  await expect.poll(() => isAlive(pid)).toBe(false);
  const [, rejection, ...rest]: LogEntry[] = await sandbox.json('log');
  expect(rejection?.message).toBe('An unhandled rejection occurred. TypeError: planted');
  expect(rejection?.stack?.length).toBeGreaterThan(0);
  expect(rest).toMatchObject([{ event: 'engine.stopped', fields: { cause: 'quit' } }]);
});

test('the log can be read in the app while the catalog is damaged', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--', 'true');
  writeFileSync(join(sandbox.home, 'catalog.db'), 'garbage '.repeat(1000));
  const { page } = await launch();
  await page.getByRole('button', { name: "The engine's log" }).click();
  await expect(page.getByRole('table', { name: 'Log entries' })).toContainText('The engine could not start.');
});
