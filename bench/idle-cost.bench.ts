import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../core/test/sandbox.ts';
import { APP_ARGUMENTS, test } from '../e2e/support/app.ts';
import { Bus } from '../e2e/support/bus.ts';
import { startLogind } from '../e2e/support/desktop-services.ts';
import { beginHistory } from '../e2e/support/history.ts';
import { checkTarget, report } from './figures.ts';
import { processTreeMb, residentMb, watchCpu } from './process-metrics.ts';
import { BARE_ARGUMENTS, startElectron } from './windows.ts';

// V8 compacts its heap, and the first backup is made, within half a minute of the start.
const SETTLE_MS = 45_000;
const WATCH_MS = 60_000;

/** Adds 100 schedules, none of which is due within ten hours. */
async function addSchedules(sandbox: Sandbox): Promise<void> {
  const history = beginHistory(sandbox, 0);
  const hour = (new Date().getUTCHours() + 12) % 24;
  for (let index = 0; index < 100; index += 1)
    await history.call('schedules.add', {
      name: `s${index}`,
      cron: `${index % 60} ${hour} * * *`,
      tz: 'UTC',
      job: { command: 'true' },
    });
  await history.stop();
}

async function reportCpuShare(pid: number): Promise<void> {
  await sleep(SETTLE_MS);
  const share = watchCpu(pid);
  await sleep(WATCH_MS);
  checkTarget('% of a core', share(), { atMost: 0.1 });
}

test('at rest with 100 schedules, headless', async ({ sandbox }) => {
  await addSchedules(sandbox);
  // With a system bus, the engine loads its D-Bus client to hear of sleep.
  await startLogind(await Bus.start(sandbox, 'system'));
  const pid = Number((await sandbox.serve()).pid);
  await reportCpuShare(pid);
  checkTarget('resident memory, MB', residentMb(pid), { atMost: 100 });
});

test('at rest with 100 schedules, the window closed', async ({ sandbox }) => {
  await addSchedules(sandbox);
  const app = await startElectron(sandbox, APP_ARGUMENTS);
  const open = processTreeMb(app.pid);
  await app.withPage((page) => page.close());
  await reportCpuShare(app.pid);
  const closed = processTreeMb(app.pid);
  await app.end();

  // One after the other, or each would be charged with half of the pages they share.
  const window = await startElectron(sandbox, BARE_ARGUMENTS);
  await sleep(SETTLE_MS);
  const bare = processTreeMb(window.pid);
  report({ 'window open, MB': open, 'window closed, MB': closed, 'a bare window, MB': bare });
  checkTarget('closed ÷ a bare window', closed / bare, { atMost: 1 });
});
