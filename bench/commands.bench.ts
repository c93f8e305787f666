import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '../e2e/app.ts';
import { callEngine } from './engine-line.ts';
import { interleave, judge, perSecond } from './figures.ts';
import { watchStalls } from './gauges.ts';
import { output, startPueue } from './peers.ts';

const COMMANDS = 2000;
const PUEUE_COMMANDS = 40;

test('commands, two at a time, from the desktop app', async ({ launch, sandbox }) => {
  const pueue = await startPueue(sandbox);
  await pueue('parallel', '2');
  const { electron } = await launch();
  const call = await callEngine(sandbox);
  await call('settings.set', { keepBackups: 0 });
  await call('queues.set', { name: 'default', concurrency: 2 });
  const stallsMs: number[] = [];

  async function lull(): Promise<number> {
    await call('queues.pause', { name: 'default' });
    for (let job = 0; job < COMMANDS; job += 1)
      await call('jobs.add', { command: ['true'], cwd: sandbox.work });
    const { succeeded } = await call('jobs.count', {});
    const longestStall = await watchStalls(electron);
    const rate = await perSecond(COMMANDS, async () => {
      await call('queues.resume', { name: 'default' });
      while ((await call('jobs.count', {})).succeeded < succeeded + COMMANDS) await sleep(100);
    });
    stallsMs.push(await longestStall());
    return rate;
  }

  // Its client polls only every two seconds, so the daemon's own record of the last end is used.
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
    Lull: lull,
    pueue: pueueRate,
  });
  judge('Lull ÷ xargs', rates.Lull / rates.xargs, { atLeast: 0.2 });
  judge('Lull ÷ pueue', rates.Lull / rates.pueue, { atLeast: 40 });
  judge('longest stall, ms', Math.max(...stallsMs), { atMost: 50 });
});
