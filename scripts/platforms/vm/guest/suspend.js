// The machine really suspends to RAM, and its clock wakes it.
import { rmSync, writeFileSync } from 'node:fs';
import { until, openService } from './service.js';
import { asRoot, check, makeFolder, read, waitFor } from './system.js';

const SLEEP_S = 200;
const SHORT_SLEEP_S = 25;
const RULE_FILE = '/etc/polkit-1/rules.d/lull.rules';
const RULE = `polkit.addRule(function (action, subject) {
  if (action.id == 'org.freedesktop.login1.inhibit-block-sleep' && subject.user == 'user') return polkit.Result.YES;
});`;
const TIMEOUT_MS = 150_000;
const { call, add, ended } = await openService();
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
const awakeMs = Date.parse(finishedAt) - Date.parse(startedAt) - sleptMs;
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

// No gap in the engine's heartbeat shows a sleep this short.
/** @returns {Promise<{ from: string, to: string, cause: string }[]>} */
const listAbsences = async () => (await call('timeline', { pastMs: 3_600_000, futureMs: 0 })).absences;
const known = (await listAbsences()).length;
await suspend(SHORT_SLEEP_S);
asRoot('sleep 5');
const heard = (await listAbsences())
  .slice(known)
  .map(({ from, to, cause }) => ({ cause, ms: Date.parse(to) - Date.parse(from) }));
check("A short sleep is known by logind's signal", heard.length === 1 && heard[0]?.cause === 'asleep', heard);

const listLocks = () => asRoot('systemd-inhibit --list --no-legend --mode=block');
await call('queues.set', { name: 'awake', keepAwake: true });
for (const isAllowed of [false, true]) {
  if (isAllowed) writeFileSync(RULE_FILE, RULE);
  else rmSync(RULE_FILE, { force: true });
  asRoot('systemctl restart polkit');
  const job = await add({ cwd, queue: 'awake', command: 'sleep 9999' });
  const lock = await waitFor('a lock', () => /Lull.* (sleep|idle) /.exec(listLocks())?.[1]);
  /** @type {{ checks: { name: string, status: string, message: string }[] }} */
  const { checks } = await call('doctor', {});
  const said = checks.find(({ name }) => name === 'awake');
  check(
    isAllowed
      ? 'Where polkit allows it, the service blocks sleep'
      : 'Where polkit refuses to block sleep, the doctor says so',
    isAllowed ? lock === 'sleep' && said?.status === 'ok' : lock === 'idle' && said?.status === 'warning',
    said?.message,
  );
  await call('jobs.cancel', { ids: [job] });
  await waitFor('the lock to go', () => !listLocks().includes('Lull'));
}
process.exit();
