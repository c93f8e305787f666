import type { Locator, Page } from '@playwright/test';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, isAlive, test, until } from '../support/app.ts';

const JOB = `echo $$ >> pids; echo before; ${until('go')}; echo after`;

const pids = (sandbox: Sandbox): number[] => sandbox.read('pids').split('\n').filter(Boolean).map(Number);
const inspector = (page: Page): Locator => page.getByRole('complementary', { name: 'Job inspector' });

async function latestRecovery(page: Page): Promise<Locator> {
  await page.getByRole('navigation').getByRole('button', { name: 'Recovery' }).click();
  return page.getByRole('list', { name: 'Recoveries' }).getByRole('listitem').first();
}

for (const when of ['after the relaunch', 'while the app is down']) {
  test(`killed mid-job, the app adopts a command that ends ${when}`, async ({ launch, sandbox }) => {
    const first = await launch();
    await sandbox.json('add', '--name', 'Backup', '--', `${JOB}; exit 42`);
    await expect.poll(() => pids(sandbox)).toHaveLength(1);
    await first.kill();
    if (when === 'while the app is down') {
      sandbox.write('go');
      await expect.poll(() => sandbox.keepers()).toEqual([]);
    }

    const { page } = await launch();
    await expect(page.getByRole('region', { name: 'While you were away' })).toContainText(
      'Adopted 1 command',
    );
    const summary = await latestRecovery(page);
    await expect(summary).toContainText('After a crash');
    await expect(summary).toContainText('Adopted 1 command that kept running.');
    await summary.getByRole('button', { name: '1 adopted' }).click();
    await summary.getByRole('button', { name: /Backup/ }).click();
    sandbox.write('go');
    await expect(inspector(page)).toContainText('Exit code 42');
    await expect(inspector(page).getByRole('log')).toHaveText(/before\s*after/);
    expect(pids(sandbox)).toHaveLength(1);
  });
}

test('with the keeper killed as well, the job is reclaimed and runs again, and nothing of its first run is left', async ({
  launch,
  sandbox,
}) => {
  const first = await launch();
  await sandbox.json('add', '--', `(setsid sh -c 'echo $$ >> pids; ${until('go')}' &); ${JOB}`);
  await expect.poll(() => pids(sandbox)).toHaveLength(2);
  const firstRun = pids(sandbox);
  await first.kill();
  for (const keeper of sandbox.keepers()) process.kill(keeper, 'SIGKILL');
  await expect.poll(() => sandbox.keepers()).toEqual([]);
  expect(firstRun.filter(isAlive)).toEqual(firstRun);

  const { page } = await launch();
  await expect(await latestRecovery(page)).toContainText('Reclaimed 1 job whose run was lost.');
  expect(firstRun.filter(isAlive)).toEqual([]);
  await expect.poll(() => pids(sandbox)).toHaveLength(4);
  sandbox.write('go');
  expect(await sandbox.json('wait', '1')).toMatchObject([
    { state: 'succeeded', runs: [{ outcome: 'lost' }, { outcome: 'succeeded' }] },
  ]);
});

test('pressing Recover while jobs run disturbs none of them', async ({ launch, sandbox }) => {
  const { page } = await launch();
  for (let job = 0; job < 3; job += 1) await sandbox.json('add', '--', JOB);
  await expect.poll(() => pids(sandbox)).toHaveLength(3);

  const summary = await latestRecovery(page);
  await page.getByRole('button', { name: 'Recover', exact: true }).click();
  await expect(summary).toContainText('On request');
  await expect(summary).toContainText('Nothing needed recovering.');
  expect(pids(sandbox).map(isAlive)).toEqual([true, true, true]);
  sandbox.write('go');
  const untouched = { state: 'succeeded', runs: [{ outcome: 'succeeded' }] };
  expect(await sandbox.json('wait', '1', '2', '3')).toMatchObject([untouched, untouched, untouched]);
});
