// The machine really suspends to RAM, and its clock wakes it.
import { writeFileSync } from 'node:fs';
import { until, useService } from './service.js';
import { asRoot, check, makeFolder, read, waitFor } from './system.js';

const SLEEP_S = 200;
const TIMEOUT_MS = 150_000;
const { call, add, ended } = await useService();
const cwd = makeFolder('suspend');

/** Returns how long the machine slept. The monotonic clock stands still meanwhile. @param {number} seconds */
async function suspend(seconds) {
  const count = read('/sys/power/suspend_stats/success');
  const lagMs = Date.now() - performance.now();
  asRoot(`rtcwake --mode no --seconds ${seconds} && systemctl suspend`);
  await waitFor('the wake', () => read('/sys/power/suspend_stats/success') !== count);
  await waitFor(
    'the end of the suspend',
    () => asRoot('systemctl is-active systemd-suspend || true') === 'inactive',
  );
  return Date.now() - performance.now() - lagMs;
}

await call('schedules.add', {
  name: 'minutely',
  cron: '* * * * *',
  catchUp: 'skip',
  job: { cwd, command: 'true' },
});
const id = await add({ cwd, timeoutMs: TIMEOUT_MS, command: `echo yes > started; ${until('go')}` });
await waitFor('the job', () => read(`${cwd}/started`));
const sleptMs = Math.round(await suspend(SLEEP_S));
writeFileSync(`${cwd}/go`, '');
const { state, activeMs, startedAt, finishedAt } = await ended(id);
check('A sleep longer than its timeout does not end a job', sleptMs > TIMEOUT_MS && state === 'succeeded', {
  sleptMs,
  state,
});
const awakeMs = finishedAt - startedAt - sleptMs;
check('Its active time leaves the sleep out', activeMs > 0 && activeMs <= awakeMs + 2000, {
  activeMs,
  awakeMs,
});

const missed = await waitFor(
  'the ledger',
  async () => (await call('missed.list', { schedule: 'minutely' })).items[0],
);
check('The ledger says that the machine was asleep', missed.cause === 'asleep', {
  count: missed.count,
  cause: missed.cause,
});
await call('schedules.remove', { name: 'minutely' });
process.exit();
