// A scope changes nothing about how a command starts, and leaves nothing behind.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { until, openService } from './service.js';
import { asUser, cgroupOf, check, checkEqual, isAlive, makeFolder, read, waitFor } from './system.js';

const { call, add, ended, run, readPid } = await openService();
const cwd = makeFolder('scopes');
const LIMITED = { memoryBytes: 2 ** 30 };
const KINDS = { plain: {}, limited: LIMITED, idle: { queue: 'idle' } };

/** @param {string} cgroup */
const isRunScope = (cgroup) => /\/lull-run-[\w-]+\.scope$/.test(cgroup);
/** @param {{ id: number }} job */
const outputOf = async ({ id }) => /** @type {string} */ ((await call('jobs.output', { id })).text);

writeFileSync(`${cwd}/windows.sh`, '#!/bin/sh\r\ntrue\r\n', { mode: 0o755 });
const seen = [];
for (const [kind, options] of Object.entries(KINDS)) {
  const env = { 'a.b': "it's $HOME\n", SHLVL: '7' };
  const variables = await outputOf(await run({ ...options, cwd, env, command: ['env'] }));
  const line = 'cat /proc/self/cgroup; umask; pwd; printf "[%s]" "$@"; exit 7';
  const shell = await run({ ...options, cwd, command: ['sh', '-c', line, 'sh', '${V0} %h', ''] });
  const [cgroup = '', ...rest] = (await outputOf(shell)).split('\n');
  if (kind !== 'plain')
    check(`A run that is ${kind} starts in a scope of its own`, isRunScope(cgroup), basename(cgroup));
  const reasons = [];
  for (const program of ['./windows.sh', 'no-such-program'])
    reasons.push((await run({ ...options, cwd, command: [program] })).reason);
  seen.push([variables.replace(/^LULL_.*\n/gm, ''), rest, shell.exitCode, reasons]);
}
checkEqual('A scope changes no variable, argument, umask, folder, exit code or error', seen.slice(1), [
  seen[0],
  seen[0],
]);

const long = await add({
  cwd,
  command: `echo $PPID > keeper; setsid -f sh -c 'echo $$ > daemon; exec sleep 9999'; ${until('go')}`,
});
const daemon = await waitFor('a daemon', () => read(`${cwd}/daemon`));
const keeper = cgroupOf(read(`${cwd}/keeper`));
check(
  'The keeper has a scope of its own',
  /lull-keeper-/.test(keeper) && keeper !== cgroupOf(await readPid()),
  basename(keeper),
);
await waitFor('a plain run to be moved', () => isRunScope(cgroupOf(daemon)));
writeFileSync(`${cwd}/go`, '');
checkEqual('A daemon outlives its job', [(await ended(long)).state, isAlive(daemon)], ['succeeded', true]);
process.kill(Number(daemon));

const hider = await add({
  ...LIMITED,
  cwd,
  command: `env -i setsid -f sh -c 'echo $$ > hidden; exec sleep 9999'; sleep 9999`,
});
const hidden = await waitFor('a hidden process', () => read(`${cwd}/hidden`));
await call('jobs.cancel', { ids: [hider] });
await ended(hider);
check('A cancel ends a process that left its parent, session and variables', !isAlive(hidden));

const busy = `setsid -f sh -c 'timeout 20 sh -c "while :; do :; done"; echo > spun'; ${until('spun')}`;
const { cpuMs, activeMs } = await run({ cwd, cpuPercent: 25, command: busy });
const share = cpuMs / activeMs;
check('A limit of 25% holds, and usage counts a process that left the tree', share > 0.1 && share < 0.27, {
  cpuMs,
  activeMs,
});

const manager = Number(asUser('pgrep -u user -x systemd'));
const waiting = await add({ cwd, command: `echo yes > waits; ${until('done')}` });
await waitFor('a keeper', () => read(`${cwd}/waits`));
process.kill(manager, 'SIGSTOP');
const unaided = await run({ ...LIMITED, cwd, command: 'echo once >> runs' }).finally(() =>
  process.kill(manager, 'SIGCONT'),
);
checkEqual(
  'A job runs once while the manager hangs',
  [unaided.state, read(`${cwd}/runs`)],
  ['succeeded', 'once'],
);
writeFileSync(`${cwd}/done`, '');
await ended(waiting);

await waitFor(
  'every scope to go',
  () => !asUser('systemctl --user list-units --all "lull-*.scope"').includes('lull-'),
);
checkEqual('No unit is left, failed or not', asUser('systemctl --user --failed --no-legend'), '');
process.exit();
