import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { constants } from 'node:os';
import { test } from 'node:test';
import { inhibitSleep } from '../../src/platform/windows/power.ts';
import { declare } from '../../src/platform/windows/win32.ts';
import { journey, until } from './journey.ts';

const MouseEvent = declare<[1, number, 0, 0, 0]>(
  'user32',
  'void mouse_event(uint32, int, int, uint32, uintptr)',
);
const SetThreadExecutionState = declare<[number]>('kernel32', 'uint32 SetThreadExecutionState(uint32)');
const ES_CONTINUOUS = 0x8000_0000;
const ES_SYSTEM_REQUIRED = 0x1;

/** Moves the pointer to and fro until the result is called. */
function bePresent(): () => void {
  let step = 1;
  MouseEvent(1, step, 0, 0, 0);
  const timer = setInterval(() => MouseEvent(1, (step = -step), 0, 0, 0), 100).unref();
  return () => clearInterval(timer);
}

journey('[short] with no window, idle work waits for a lull, and pauses at input', async (user) => {
  let leave = bePresent();
  await user.lull('queue', 'set', 'idle', '--idle-after', '3s');
  const id = await user.add('--queue', 'idle', '--', user.line('beat', 'a'));
  await until('the engine read the input', async () => {
    const { activity } = await user.sandbox.json('status');
    return activity.idle?.source === 'input';
  });
  await user.succeeded(await user.add('--', user.line('use', '2 4')));
  assert.equal((await user.job(id)).attempts, 0);

  leave();
  await user.started('a');
  leave = bePresent();
  await user.standsStill('a');
  leave();
  await user.beats('a');
  user.finish('a');
  await user.succeeded(id);
  assert.equal(user.starts('a').length, 1);
});

journey('idle work runs at the lowest priority', async (user) => {
  const id = await user.add('--queue', 'idle', '--', 'node', user.sandbox.path('report.cjs'));
  await user.lull('drain', '--queue', 'idle');
  assert.equal(JSON.parse(await user.succeeded(id)).priority, constants.priority.PRIORITY_LOW);
});

journey('a job waits for a program to end, whatever the case of its name', async (user) => {
  copyFileSync(process.env.ComSpec ?? '', user.sandbox.path('Blocker.exe'));
  const blocker = spawn(user.sandbox.path('Blocker.exe'), ['/d', '/k']);
  await once(blocker, 'spawn');
  const id = await user.add('--needs', 'no-process:blocker', '--', 'echo free');
  await until('it waited for the program', async () =>
    /blocker/i.test((await user.job(id)).waitingFor ?? ''),
  );
  await user.succeeded(
    await user.add('--needs', 'no-process:block', '--needs', 'battery:1', '--', 'echo other'),
  );
  assert.equal((await user.job(id)).attempts, 0);
  blocker.kill();
  await user.succeeded(id);
});

void test('the machine is kept awake until the last hold is released', () => {
  const isAwake = (): boolean => {
    const state = SetThreadExecutionState(ES_CONTINUOUS);
    SetThreadExecutionState((state | ES_CONTINUOUS) >>> 0);
    return (state & ES_SYSTEM_REQUIRED) !== 0;
  };
  const [first, second] = [inhibitSleep(), inhibitSleep()];
  first.release();
  assert.deepEqual([first.held(), second.held(), isAwake()], [false, true, true]);
  second.release();
  assert.deepEqual([second.held(), isAwake()], [false, false]);
});
