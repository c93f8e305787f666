import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, rmSync, statfsSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { platform } from '../../platform/current.ts';

async function waitingFor(
  need: string,
  prepare?: (rig: Awaited<ReturnType<typeof startWithSensors>>) => void,
) {
  const rig = await startWithSensors();
  prepare?.(rig);
  const id = await rig.add('true', { needs: [need] });
  return { ...rig, job: () => rig.eventually(() => rig.call('jobs.get', { id }), 500) };
}

function start(program: string, args: string[], cwd: string) {
  const child = spawn(program, args, { cwd, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('battery: is met by mains or by enough charge, and says when the charge is unknown', async () => {
  const { job, readings, run } = await waitingFor('battery:40', (rig) => (rig.readings.power = 'battery'));
  const words = 'mains power or a charge of 40%';
  await job().toMatchObject({ waitingFor: `${words}. Lull cannot read the battery's charge` });
  readings.charge = 39;
  await job().toMatchObject({ waitingFor: `${words}. The charge is 39%`, attempts: 0 });
  readings.charge = 40;
  await job().toMatchObject({ state: 'succeeded' });
  Object.assign(readings, { power: 'mains', charge: 1 });
  expect((await run('true', { needs: ['battery:100%'] })).state).toBe('succeeded');
});

test('unmetered is not met while that is unknown, or with no network', async () => {
  const hasNetwork = vi.spyOn(platform, 'hasNetwork').mockReturnValue(true);
  onTestFinished(() => hasNetwork.mockRestore());
  const { job, readings, clock } = await waitingFor('unmetered');
  await job().toMatchObject({
    waitingFor: 'an unmetered connection. Lull cannot tell whether this connection is metered',
  });
  readings.metered = true;
  await job().toMatchObject({ waitingFor: 'an unmetered connection' });
  readings.metered = false;
  hasNetwork.mockReturnValue(false);
  await clock.advance(60_000);
  await job().toMatchObject({ state: 'pending' });
  hasNetwork.mockReturnValue(true);
  await job().toMatchObject({ state: 'succeeded' });
});

test('free: compares the free space of its path', async () => {
  const { add, call, run, sandbox, eventually } = await startWithSensors();
  const { bavail, bsize } = statfsSync(sandbox.work);
  mkdirSync(sandbox.path('a:b'));
  const id = await add('true', { needs: [`free:${2 * bavail * bsize}B:a:b`] });
  expect((await run('true', { needs: [`free:${Math.floor((bavail * bsize) / 2)}B:a:b`] })).state).toBe(
    'succeeded',
  );
  await eventually(() => call('jobs.get', { id })).toMatchObject({
    waitingFor: expect.stringMatching(/B to be free at .*\/a:b\. It has [\d.]+ [KMGT]iB free now$/),
  });
});

test('free: is not met by the folder that an absent drive leaves', async () => {
  const { add, call, sandbox, eventually } = await startWithSensors();
  const drive = sandbox.path('drive');
  await call('queues.pause', { name: 'default' });
  // A link to another file system stands for a mounted drive.
  symlinkSync('/dev/shm', drive);
  const id = await add('true', { needs: ['free:1K:drive'] });
  rmSync(drive);
  mkdirSync(drive);
  await call('queues.resume', { name: 'default' });
  const job = () => eventually(() => call('jobs.get', { id }), 500);
  await job().toMatchObject({ waitingFor: `1 KiB to be free at ${drive}. It is not there` });
  rmSync(drive, { recursive: true });
  symlinkSync('/dev/shm', drive);
  await job().toMatchObject({ state: 'succeeded' });
});

test('no-process: waits until the program has ended', async () => {
  const name = `game-${process.pid}`;
  const { add, call, sandbox, eventually } = await startWithSensors();
  copyFileSync('/bin/sleep', sandbox.path(name));
  const child = start(`./${name}`, ['600'], sandbox.work);
  const id = await add('true', { needs: [`no-process:${name}`] });
  await eventually(() => call('jobs.get', { id })).toMatchObject({
    waitingFor: `"${name}" not to be running`,
  });
  child.kill();
  await eventually(() => call('jobs.get', { id }), 500).toMatchObject({ state: 'succeeded' });
});

test('a program is found by its whole name, in any case and with or without .exe, and a script by its own', async () => {
  const sandbox = createSandbox();
  const [program, script] = [`Long-Prögram-Name-${process.pid}`, `long-script-name-${process.pid}.sh`];
  copyFileSync('/bin/sleep', sandbox.path(`${program}.exe`));
  sandbox.write(script, `#!/bin/sh\nread line\n`, 0o755);
  const reader = spawn(sandbox.path(script));
  onTestFinished(() => void reader.kill());
  const { pid } = start(sandbox.path(`${program}.exe`), ['600'], sandbox.work);
  start('/bin/sh', ['-c', until('never'), `argument-${process.pid}`], sandbox.work);

  const find = (name: string) => platform.findByName?.(name);
  for (const name of [program, program.toLowerCase(), `${program}.EXE`])
    expect(await find(name)).toEqual([pid]);
  expect(await find(script)).toEqual([reader.pid]);
  for (const name of [program.slice(0, -1), `${program}x`, `argument-${process.pid}`])
    expect(await find(name)).toEqual([]);
});

test('a process that has exited does not count, though nobody has collected it', async () => {
  const [sandbox, name] = [createSandbox(), `dead-${process.pid}`];
  copyFileSync('/bin/sleep', sandbox.path(name));
  const parent = spawn('/bin/sh', ['-c', `./${name} 600 & echo $!; exec sleep 600`], { cwd: sandbox.work });
  onTestFinished(() => void parent.kill());
  const pid = Number(String(await once(parent.stdout, 'data')));
  await expect.poll(() => platform.findByName?.(name)).toEqual([pid]);
  await expect.poll(() => readFileSync(`/proc/${parent.pid}/comm`, 'utf8')).toBe('sleep\n');
  process.kill(pid);
  await expect.poll(() => readFileSync(`/proc/${pid}/stat`, 'utf8')).toMatch(/\) Z /);
  expect(await platform.findByName?.(name)).toEqual([]);
});
