// A job that runs out of memory dies alone, and says why.
import { existsSync, writeFileSync } from 'node:fs';
import { until, openService } from './service.js';
import { cgroupOf, check, checkEqual, makeFolder, read, waitFor } from './system.js';

const MB = 2 ** 20;
const HOG = '$held = 1 x 5e7; system "echo $$ > full"; sleep';
const { add, ended, run, readPid } = await openService();
const cwd = makeFolder('memory');
const engine = await readPid();
const bystander = await add({ cwd, command: `echo started > bystander; ${until('go')}` });
await waitFor('the bystander', () => read(`${cwd}/bystander`));

/** @param {number} megabytes */
const hold = (megabytes) => `dd if=/dev/zero of=/dev/null bs=${megabytes}M count=1`;

const over = await run({ cwd, memoryBytes: 30 * MB, command: `${hold(100)}; sleep 20; echo > next-step` });
check(
  'A run over its limit fails, and says so',
  over.state === 'failed' && /memory/.test(over.reason),
  over.reason,
);
check('Its script does not go on', !existsSync(`${cwd}/next-step`));

const cached = await run({
  cwd,
  memoryBytes: 60 * MB,
  command: 'dd if=/dev/zero of=file bs=1M count=100 && rm file',
});
check(
  'Files that it writes count neither as its limit nor its peak',
  cached.state === 'succeeded' && cached.peakBytes < 20 * MB,
  cached.peakBytes,
);

const part = 'dd if=/dev/zero bs=40M count=1 | sleep 15';
const { peakBytes } = await run({ cwd, memoryBytes: 500 * MB, command: `${part} & ${part} & wait` });
check('Its peak is that of the whole tree', peakBytes > 80 * MB && peakBytes < 100 * MB, peakBytes);

// Filling an emulated machine's memory takes many minutes, so the kernel is asked to act as if it were full.
const hog = await add({ cwd, command: ['perl', '-e', HOG] });
const hogPid = await waitFor('a large job', () => read(`${cwd}/full`));
await waitFor('its scope', () => read(`/proc/${hogPid}/oom_score_adj`) === '300');
writeFileSync('/proc/sysrq-trigger', 'f');
const greedy = await ended(hog);
check(
  "With no limit, the kernel's kill is named",
  greedy.state === 'failed' && /memory/.test(greedy.reason),
  greedy.reason,
);

// This is how systemd-oomd ends the cgroup that it has chosen.
const chosen = await add({ cwd, command: 'echo $$ > chosen; sleep 9999' });
const pid = await waitFor('a job', () => read(`${cwd}/chosen`));
await waitFor('its scope', () => cgroupOf(pid).includes('lull-run-'));
writeFileSync(`${cgroupOf(pid)}/cgroup.kill`, '1');
const { reason } = await ended(chosen);
check('A kill of its whole scope is named', /systemd-oomd/.test(reason), reason);

writeFileSync(`${cwd}/go`, '');
const { state, runs } = await ended(bystander);
checkEqual(
  'The engine, the keeper and another job live',
  [await readPid(), state, runs.length],
  [engine, 'succeeded', 1],
);
process.exit();
