// Beside four busy idle jobs, a foreground loop keeps its share of the processor, wherever the user started it.
import { execFileSync } from 'node:child_process';
import { useService } from './service.js';
import { asRoot, asUser, check, checkEqual, inLogin, makeFolder, read, waitFor } from './system.js';

const { call, add, ended } = await useService();
const cwd = makeFolder('priority');

/** Prints the percentage of the processor that a loop gets, once the system has had a moment to notice it. */
const LOOP = `spin() { for ((end = SECONDS + $1; SECONDS < end; )); do :; done; }; spin 5; TIMEFORMAT=%P; { time spin 20; } 2>&1`;
const PLACES = {
  'an app': () => asUser(`echo '${LOOP}' | systemd-run --user --scope --quiet bash`),
  'a login session': () => execFileSync('runuser', inLogin(LOOP), { encoding: 'utf8' }),
};
const measure = () => Object.values(PLACES).map((loop) => Number(loop()));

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

const beside = measure();
asRoot(`kill -STOP ${pids.join(' ')}`);
const alone = measure();
for (const [index, place] of Object.keys(PLACES).entries()) {
  const kept = Number(beside[index]) / Number(alone[index]);
  check(`A loop in ${place} keeps 95% of its speed`, kept >= 0.95, `${(100 * kept).toFixed(1)}%`);
}

asRoot(`kill -CONT ${pids.join(' ')}`);
const ticks = `awk '{ sum += $14 + $15 } END { print sum }' ${pids.map((pid) => `/proc/${pid}/stat`).join(' ')}`;
const [before = 0, after = 0] = asRoot(`sleep 5; ${ticks}; sleep 10; ${ticks}`).split('\n').map(Number);
check(
  'With nothing else to run, idle jobs get the processor',
  after - before > 700,
  `${(after - before) / 10}%`,
);

await call('jobs.cancel', { ids });
for (const id of ids) await ended(id);
process.exit();
