import { setTimeout as sleep } from 'node:timers/promises';
import type { MissedRange, Recovery } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, test, until, type App } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { hourly, ZONES } from '../support/zones.ts';
import { startLogind, startNotificationServer, type Logind } from '../support/desktop-services.ts';

const SIX_HOURS_MS = 6 * 3_600_000;

/** Suspends and resumes, with each event sent twice. The app's wall clock jumps in between, and its timeouts do not. */
async function sleepFor(ms: number, { electron }: App, logind: Logind): Promise<void> {
  await expect.poll(logind.hasSleepLock).toBe(true);
  await logind.announce('suspend');
  await logind.announce('suspend');
  await expect.poll(logind.hasSleepLock).toBe(false);
  await electron.evaluate((_, sleptMs) => {
    const now = Date.now;
    Date.now = () => now() + sleptMs;
  }, ms);
  await logind.announce('resume');
  await logind.announce('resume');
  await expect.poll(logind.hasSleepLock).toBe(true);
}

async function wakes(sandbox: Sandbox): Promise<Recovery[]> {
  const recoveries: Recovery[] = await sandbox.json('recoveries');
  return recoveries.filter(({ cause }) => cause === 'wake');
}

test('one wake gives one recovery, however often the system announces it', async ({ launch, sandbox }) => {
  const logind = await startLogind(await Bus.start(sandbox, 'system'));
  const app = await launch();
  await sandbox.json('add', '--', `echo run >> runs; ${until('go')}`);
  await expect.poll(() => sandbox.read('runs')).toBe('run\n');
  expect(await wakes(sandbox)).toEqual([]);

  await sleepFor(0, app, logind);
  await expect.poll(() => wakes(sandbox)).not.toEqual([]);
  sandbox.write('go');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', attempts: 1 }]);
  expect(await wakes(sandbox)).toMatchObject([{ reclaimed: 0, reaped: 0, error: null }]);
  expect(sandbox.read('runs')).toBe('run\n');
});

test('what falls due in a sleep is missed as asleep, and reported in one notification', async ({
  launch,
  sandbox,
}) => {
  const logind = await startLogind(await Bus.start(sandbox, 'system'));
  const server = await startNotificationServer(await Bus.start(sandbox, 'session'));
  // Half an hour from now, so that no occurrence falls near either end of the sleep.
  for (const name of ['backup', 'report'])
    await sandbox.json(
      'schedule',
      'add',
      name,
      hourly(),
      '--tz',
      ZONES.schedule,
      '--catch-up',
      'skip',
      '--',
      'true',
    );
  const app = await launch();
  await expect(app.page.getByRole('contentinfo')).toContainText('Desktop engine running');

  await sleepFor(SIX_HOURS_MS, app, logind);
  await expect.poll(server.shown, { timeout: 90_000 }).not.toEqual([]);
  const missed: MissedRange[] = await sandbox.json('missed');
  expect(missed).toMatchObject([
    { cause: 'asleep', count: 6 },
    { cause: 'asleep', count: 6 },
  ]);
  expect(await wakes(sandbox)).toHaveLength(1);
  const shown = await server.shown();
  expect(shown).toHaveLength(1);
  for (const name of ['backup', 'report']) expect(shown[0]?.body).toContain(name);
});

test('a sleep too short for the heartbeat to notice is detected from the suspend and resume events', async ({
  launch,
  sandbox,
}) => {
  const logind = await startLogind(await Bus.start(sandbox, 'system'));
  const { pid } = await launch();
  await expect.poll(logind.hasSleepLock).toBe(true);
  await sandbox.json('schedule', 'add', 'pulse', '* * * * * *', '--overlap', 'allow', '--', 'true');

  await logind.announce('suspend');
  // The app releases its lock once it has handled the event. A real machine sleeps only then.
  await expect.poll(logind.hasSleepLock).toBe(false);
  process.kill(pid, 'SIGSTOP');
  await sleep(5000);
  await logind.announce('resume');
  process.kill(pid, 'SIGCONT');

  await expect
    .poll(() => sandbox.json('missed'))
    .toContainEqual(expect.objectContaining({ cause: 'asleep' }));
  await expect.poll(() => wakes(sandbox)).toHaveLength(1);
});
