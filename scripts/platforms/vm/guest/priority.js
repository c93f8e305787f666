// Beside four busy idle jobs, a foreground loop keeps its share of the processor, wherever the user started it.
import { execFileSync } from 'node:child_process';
import { openService } from './service.js';
import { asRoot, asUser, check, checkEqual, inLogin, makeFolder, read, waitFor } from './system.js';

const { call, add, ended } = await openService();
const cwd = makeFolder('priority');

const IDLE_SLICE = '/sys/fs/cgroup/user.slice/user-1000.slice/user@1000.service/lull_idle.slice';

/** Prints the processor seconds of a loop, between two readings of the idle jobs' microseconds. */
const LOOP = `spin() { for ((end = SECONDS + $1; SECONDS < end; )); do :; done; }
idle() { read _ used < ${IDLE_SLICE}/cpu.stat; echo $used; }
spin 5; TIMEFORMAT="%U %S %R"; idle; { time spin 20; } 2>&1; idle`;
const PLACES = {
  'an app': () => asUser(`echo '${LOOP}' | systemd-run --user --scope --quiet bash`),
  'a login session': () => execFileSync('runuser', inLogin(LOOP), { encoding: 'utf8' }),
};

const names = ['a', 'b', 'c', 'd'];
const ids = [];
for (const name of names)
  ids.push(await add({ cwd, queue: 'idle', command: `echo $$ > ${name}; while :; do :; done` }));
const pids = [];
for (const name of names) pids.push(await waitFor('an idle job', () => read(`${cwd}/${name}`)));
const classes = pids.map((pid) => asRoot(`ionice -p ${pid}; ps -o class= -p ${pid}`).split(/\s+/));
checkEqual(
  'Idle jobs have the idle classes for disk and processor',
  classes,
  pids.map(() => ['idle', 'IDL']),
);

// Emulation makes the keeper and the engine far costlier than they are, and the more so the busier the host. So the
// loop is compared with the idle jobs over the same seconds, rather than with another run of itself.
for (const [place, loop] of Object.entries(PLACES)) {
  const [before = 0, user = 0, system = 0, wall = 0, after = 0] = loop().trim().split(/\s+/).map(Number);
  const [own, idle] = [user + system, (after - before) / 1e6];
  const kept = own / (own + idle);
  check(`A loop in ${place} keeps 95% against idle jobs`, kept >= 0.95, {
    kept: kept.toFixed(3),
    own,
    idle,
    wall,
  });
}

const readIdle = `head -1 ${IDLE_SLICE}/cpu.stat | cut -d' ' -f2`;
const [before = 0, after = 0] = asRoot(`sleep 5; ${readIdle}; sleep 10; ${readIdle}`).split('\n').map(Number);
check(
  'With nothing else to run, idle jobs get most of the processor',
  after - before > 5e6,
  `${Math.round((after - before) / 1e5)}%`,
);

await call('jobs.cancel', { ids });
for (const id of ids) await ended(id);
process.exit();
