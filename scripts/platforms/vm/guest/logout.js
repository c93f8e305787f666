// A user logs in, leaves a job to run, stops Lull and logs out.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { until, openEngine } from './service.js';
import { asRoot, checkEqual, inLogin, isAlive, LULL, makeFolder, read, waitFor } from './system.js';

const SERVE = `${LULL} --home data serve`;
const SESSION = `echo $XDG_SESSION_ID > session; ${SERVE} & ${until('leave')}; ${LULL} --home data stop 2> said; echo yes > stopped; sleep 9999`;
const isManagerUp = () => asRoot('systemctl is-active user@1000 || true') !== 'inactive';

/** @param {string} line */
function logIn(line) {
  return once(spawn('runuser', inLogin(line), { stdio: 'ignore' }), 'exit');
}

/** @param {boolean} lingers */
async function testLogout(lingers) {
  const how = lingers ? 'With lingering' : 'Without lingering';
  const cwd = makeFolder(lingers ? 'lingering' : 'not-lingering');
  asRoot(`loginctl ${lingers ? 'enable' : 'disable'}-linger user`);
  const session = logIn(`cd ${cwd}; ${SESSION}`);
  const command = `trap 'echo TERM >> events; exit' TERM; echo start >> events; echo $$ > pid; ${until('go')}`;
  const id = await (await openEngine(`${cwd}/data`)).add({ cwd, command });
  const pid = await waitFor('the job', () => read(`${cwd}/pid`));
  writeFileSync(`${cwd}/leave`, '');
  await waitFor('the stop', () => read(`${cwd}/stopped`));
  const warned = read(`${cwd}/said`).includes('will not outlast a logout');
  checkEqual(`${how}, lull stop ${lingers ? 'does not warn' : 'warns'} of the logout`, warned, !lingers);

  // This ends every process of the session, as a logout does on a desktop or with KillUserProcesses=yes.
  asRoot(`loginctl terminate-session ${read(`${cwd}/session`)}`);
  await session;
  await waitFor('the logout', () => asRoot('loginctl list-sessions --no-legend') === '');
  // logind stops the manager 10 s after the last logout.
  if (lingers) asRoot('sleep 20');
  else await waitFor('the manager to stop', () => !isManagerUp());
  checkEqual(`${how}, the command ${lingers ? 'lives' : 'is ended'}`, isAlive(pid), lingers);

  writeFileSync(`${cwd}/go`, '');
  const next = logIn(`cd ${cwd}; ${SERVE}`);
  const { ended, readPid } = await openEngine(`${cwd}/data`);
  /** @type {{ runs: { outcome: string, reason: string | null }[] }} */
  const { runs } = await ended(id);
  checkEqual(
    `${how}, the next engine ${lingers ? 'collects its success' : 'says why, and runs it again'}`,
    [read(`${cwd}/events`).split('\n'), runs.map(({ outcome, reason }) => reason ?? outcome)],
    lingers
      ? [['start'], ['succeeded']]
      : [
          ['start', 'TERM', 'start'],
          ['A shutdown or logout ended it', 'succeeded'],
        ],
  );
  process.kill(await readPid());
  await next;
}

asRoot('systemctl start multi-user.target');
await testLogout(false);
await testLogout(true);
process.exit();
