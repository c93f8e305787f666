import { availableParallelism } from 'node:os';
import { UNPRIVILEGED, withoutPrivileges } from '../core/test/unprivileged.ts';
import { expect, test } from '../e2e/support/app.ts';
import { connectToEngine } from './engine-client.ts';
import { checkTarget, interleave, report } from './figures.ts';
import { output } from './peers.ts';
import { watchCpu } from './process-metrics.ts';

const NAMES = ['a', 'b', 'c', 'd'];

/** Prints the percentage of a core that it got. That is steadier than counting its turns, and says the same. */
const LOOP = 'TIMEFORMAT=%P; { time for ((end = SECONDS + 5; SECONDS < end; )); do :; done; } 2>&1';

test('a foreground loop beside four busy idle jobs, with no privileges', async ({ sandbox }) => {
  await withoutPrivileges(sandbox).serve();
  const call = await connectToEngine(sandbox);
  await call('settings.set', { keepBackups: 0 });
  await call('queues.set', { name: 'idle', concurrency: NAMES.length, onReturn: 'finish' });
  // Where there are more cores than jobs, the loop would have one to itself whatever their priority.
  const onTwoCores = ['taskset', '--cpu-list', availableParallelism() > 1 ? '0,1' : '0'];
  for (const name of NAMES) {
    const command = [...onTwoCores, 'sh', '-c', `echo $$ > ${name}; while :; do :; done`];
    await call('jobs.add', { queue: 'idle', cwd: sandbox.work, command });
  }
  await call('drains.start', { queue: 'idle' });
  await expect.poll(() => NAMES.every((name) => sandbox.read(name))).toBe(true);

  async function loopWithJobs(signal: 'SIGSTOP' | 'SIGCONT'): Promise<number> {
    for (const name of NAMES) process.kill(Number(sandbox.read(name)), signal);
    const loop = ['--wait', ...UNPRIVILEGED, ...onTwoCores, 'bash', '-c', LOOP];
    // In a session of its own, like a user's program, so that it shares its weight with nothing here.
    return Number(await output('setsid', loop, sandbox.env));
  }
  const shares = await interleave('% of a core', 5, {
    alone: () => loopWithJobs('SIGSTOP'),
    'beside them': () => loopWithJobs('SIGCONT'),
  });
  checkTarget('beside them ÷ alone', shares['beside them'] / shares.alone, { atLeast: 0.95 });

  // On a quiet machine the jobs have the other core. On a busy one, this is the most that they can have taken.
  const jobs = NAMES.map((name) => watchCpu(Number(sandbox.read(name))));
  await loopWithJobs('SIGCONT');
  report({ 'the jobs meanwhile, % of a core': jobs.reduce((sum, share) => sum + share(), 0) });
});
