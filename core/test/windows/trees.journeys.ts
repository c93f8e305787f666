import assert from 'node:assert/strict';
import { containers } from '../../src/platform/windows/containers.ts';
import { isAlive, journey, until } from './journey.ts';

const MEGABYTE = 2 ** 20;

journey('[short] a cancel ends the whole tree, also a process that has lost its parent', async (user) => {
  const id = await user.add('--', user.tree());
  const pids = await user.treeStarted();
  await user.lull('cancel', String(id));
  assert.equal((await user.ended(id)).state, 'cancelled');
  assert.deepEqual(pids.filter(isAlive), []);
});

journey('a timeout ends the whole tree', async (user) => {
  const id = await user.add('--timeout', '10s', '--', user.tree());
  const pids = await user.treeStarted();
  assert.match((await user.ended(id)).reason ?? '', /Timed out after 10/);
  assert.deepEqual(pids.filter(isAlive), []);
});

journey('[short] a pause stops the whole tree, and it continues where it was', async (user) => {
  const { id, pids } = await user.addPausedTree();
  user.sandbox.write('free');
  await Promise.all([user.beats('a'), user.beats('b')]);
  for (const name of ['a', 'b']) user.finish(name);
  await user.succeeded(id);
  assert.deepEqual([...user.starts('a'), ...user.starts('b')], pids);
});

journey('a paused tree can be cancelled', async (user) => {
  const { id, pids } = await user.addPausedTree();
  await user.lull('cancel', String(id));
  assert.equal((await user.ended(id)).state, 'cancelled');
  assert.deepEqual(pids.filter(isAlive), []);
});

journey(
  'what a finished job left behind keeps running and can print, also once Lull has stopped',
  async (user) => {
    user.finish('a');
    const id = await user.add('--', user.tree());
    await user.succeeded(id);
    const left = await user.started('b');
    await user.lull('stop');
    await until('the engine ended', () => !isAlive(user.enginePid));
    await user.beats('b');
    await user.beats('b');
    assert.ok(isAlive(left));
    assert.equal(user.sandbox.read('b.unheard'), '');

    user.finish('b');
    await until('the keeper ended', () => user.sandbox.keepers().length === 0);
  },
);

journey('a check that Lull gives up on is ended with its children', async (user) => {
  await user.add('--needs', `check:${user.line('beat', 'a')}`, '--', 'echo never');
  const check = await user.started('a');
  await user.lull('stop');
  await until('the check ended', () => !isAlive(check));
});

journey('[short] a run reports its progress, and records what its tree used', async (user) => {
  const line = `echo 3/10 photos>"%LULL_PROGRESS%"& ${user.line('use', '200 2')}& ${user.line('beat', 'a')}`;
  const id = await user.add('--', line);
  const progress = await until('it reported progress', async () => (await user.job(id)).progress);
  assert.deepEqual(progress, { done: 3, total: 10, note: 'photos' });
  user.finish('a');
  await user.succeeded(id);
  const { cpuMs, peakBytes, activeMs } = await user.sandbox.json('show', String(id));
  // Wine's job objects count nothing, so there the figures are Lull's samples, which miss a process's last moments.
  assert.ok(cpuMs > 500 && cpuMs < 2 * activeMs, `${cpuMs} ms of the processor in ${activeMs} ms`);
  assert.ok(peakBytes > 200 * MEGABYTE && peakBytes < 1000 * MEGABYTE, `${peakBytes} bytes`);
});

journey('a run over its memory limit ends and says so, and one under it succeeds', async (user) => {
  const over = await user.ended(await user.add('--memory', '300M', '--', user.line('use', '500 30')));
  assert.equal(over.state, 'failed');
  assert.match(over.reason ?? '', /more memory than its limit of 300/);
  await user.succeeded(await user.add('--memory', '300M', '--', user.line('use', '20 1')));
});

journey('a CPU limit either holds, or the job says that it could not', async (user) => {
  const id = await user.add('--cpu', '25%', '--', user.line('use', '2 1'));
  await user.succeeded(id);
  const { reason, activeMs } = await user.job(id);
  const isEnforced = containers.readEnforcement().cpu;
  assert.equal(/CPU limit could not be enforced/.test(reason ?? ''), !isEnforced);
  if (isEnforced) assert.ok((activeMs ?? 0) > 3000, `1 s of the processor took ${activeMs} ms`);
});
