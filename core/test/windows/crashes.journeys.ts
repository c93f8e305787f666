import assert from 'node:assert/strict';
import { declare } from '../../src/platform/windows/win32.ts';
import { isAlive, journey, until, type Journey } from './journey.ts';

const FindWindow = declare<[null, string]>('user32', 'intptr FindWindowW(void *class, str16 title)');
const SendMessage = declare<[number, number, number, number]>(
  'user32',
  'intptr SendMessageW(intptr window, uint32 message, uintptr, intptr)',
);
const WM_QUERYENDSESSION = 0x11;
const WM_ENDSESSION = 0x16;

/** The tree ran a second time to its end, and only after the first had gone. */
async function expectOneRerun(user: Journey, id: number, first: number[]): Promise<void> {
  await user.treeStarted(2);
  assert.equal(user.sandbox.read('a.overlaps') + user.sandbox.read('b.overlaps'), '', 'It ran twice at once');
  assert.deepEqual(first.filter(isAlive), []);
  for (const name of ['a', 'b']) user.finish(name);
  await user.succeeded(id);
  assert.deepEqual(
    (await user.job(id)).runs.map(({ outcome }) => outcome),
    ['lost', 'succeeded'],
  );
}

async function crashesSeen(user: Journey): Promise<number> {
  return Number(/^lull_crashes_total (\d+)/m.exec(await user.lull('metrics'))?.[1]);
}

journey('[short] a job whose keeper is killed under a shell line never runs twice at once', async (user) => {
  const id = await user.add('--', user.tree());
  const first = await user.treeStarted();
  user.killKeeper();
  await expectOneRerun(user, id, first);
});

journey('a paused job whose keeper and engine are killed is not left suspended', async (user) => {
  const { id, pids } = await user.addPausedTree();
  user.killKeeper();
  await user.killEngine();
  await until('its processes ended', () => !pids.some(isAlive));
  user.sandbox.write('free');
  await user.serve();
  await expectOneRerun(user, id, pids);
});

journey('[short] a command outlives its engine, and the next one adopts it', async (user) => {
  const id = await user.add('--', user.line('beat', 'a'));
  await user.started('a');
  await user.killEngine();
  await user.beats('a');
  await user.serve();
  user.finish('a');
  assert.match(await user.succeeded(id), /beat/);
  assert.equal(user.starts('a').length, 1);
  assert.equal(await crashesSeen(user), 1);
});

journey('a paused job continues when its engine is killed', async (user) => {
  await user.addPausedTree();
  await user.killEngine();
  await Promise.all([user.beats('a'), user.beats('b')]);
});

journey('a shutdown is no crash, and one that is called off stops nothing', async (user) => {
  const window = FindWindow(null, `Lull ${user.enginePid}`);
  assert.equal(SendMessage(window, WM_QUERYENDSESSION, 0, 0), 1);
  SendMessage(window, WM_ENDSESSION, 0, 0);
  await user.succeeded(await user.add('--', 'echo still here'));

  SendMessage(window, WM_ENDSESSION, 1, 0);
  await user.killEngine();
  await user.serve();
  assert.equal(await crashesSeen(user), 0);
});
