import type { Call } from '../core/dist/contract/index.js';
import { Sandbox } from '../core/test/sandbox.ts';
import { installWithoutKoffi } from '../core/test/without-koffi.ts';
import { APP_ARGUMENTS, expect, test } from '../e2e/support/app.ts';
import { connectToEngine, resumedRate } from './engine-client.ts';
import { interleave, checkTarget, perSecond } from './figures.ts';
import { watchStalls } from './process-metrics.ts';
import { output, startPueue } from './peers.ts';
import { startElectron } from './windows.ts';

const COMMANDS = 2000;
const PUEUE_COMMANDS = 40;

async function prepare(sandbox: Sandbox): Promise<Call> {
  const call = await connectToEngine(sandbox);
  await call('settings.set', { keepBackups: 0 });
  await call('queues.set', { name: 'default', concurrency: 2 });
  return call;
}

async function fill(call: Call): Promise<void> {
  await call('queues.pause', { name: 'default' });
  for (let job = 0; job < COMMANDS; job += 1) await call('jobs.add', { command: ['true'], cwd: '/' });
}

test('the longest stall while commands drain', async ({ launch, sandbox }) => {
  const { electron } = await launch('Queues');
  const call = await prepare(sandbox);
  await fill(call);
  const longestStall = await watchStalls(electron);
  await resumedRate(call, 'default');
  checkTarget('longest stall, ms', await longestStall(), { atMost: 50 });
});

test('commands, two at a time, from the desktop app', async ({ sandbox }) => {
  const pueue = await startPueue(sandbox);
  await pueue('parallel', '2');
  await startElectron(sandbox, APP_ARGUMENTS);
  const call = await prepare(sandbox);

  // pueue's client polls only every two seconds, so the daemon's own record of the last end is used.
  async function pueueRate(): Promise<number> {
    await pueue('clean');
    await pueue('pause');
    for (let job = 0; job < PUEUE_COMMANDS; job += 1) await pueue('add', 'true');
    await pueue('start');
    await pueue('wait');
    const { tasks } = JSON.parse(await pueue('status', '--json')) as {
      tasks: Record<string, { status: { Done: { start: string; end: string; result: string } } }>;
    };
    const runs = Object.values(tasks).map(({ status }) => status.Done);
    expect(runs.map(({ result }) => result)).toEqual(Array(PUEUE_COMMANDS).fill('Success'));
    const times = runs.flatMap(({ start, end }) => [Date.parse(start), Date.parse(end)]);
    return (PUEUE_COMMANDS * 1000) / (Math.max(...times) - Math.min(...times));
  }

  const rates = await interleave('a second', 3, {
    xargs: () =>
      perSecond(COMMANDS, () => output('sh', ['-c', `seq ${COMMANDS} | xargs -P2 -n1 true`], sandbox.env)),
    Lull: () => fill(call).then(() => resumedRate(call, 'default')),
    pueue: pueueRate,
  });
  checkTarget('Lull ÷ xargs', rates.Lull / rates.xargs, { atLeast: 0.2 });
  checkTarget('Lull ÷ pueue', rates.Lull / rates.pueue, { atLeast: 40 });
});

test("commands with posix_spawn and with Node's spawn, from lull serve", async ({ sandbox }) => {
  const plain = new Sandbox();
  try {
    installWithoutKoffi(plain);
    await Promise.all([sandbox.serve(), plain.serve()]);
    const [withKoffi, withoutKoffi] = [await prepare(sandbox), await prepare(plain)];
    const rates = await interleave('a second', 3, {
      posix_spawn: () => fill(withKoffi).then(() => resumedRate(withKoffi, 'default')),
      spawn: () => fill(withoutKoffi).then(() => resumedRate(withoutKoffi, 'default')),
    });
    checkTarget('posix_spawn ÷ spawn', rates.posix_spawn / rates.spawn, { atLeast: 1 });
  } finally {
    plain.remove();
  }
});
