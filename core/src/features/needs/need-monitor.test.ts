import { expect, test, vi } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { DAY, SECOND, type Need } from '../../contract/index.ts';
import type { Policy } from '../../queue/context.ts';
import type { GatedOptions } from '../../queue/job-row.ts';
import { enqueue } from '../../queue/store/enqueue.ts';
import { serveQueues } from '../jobs/serve-queues.ts';
import { NeedMonitor } from './need-monitor.ts';

/** A serving queue with one slot, in which each of `count` jobs needs a path of its own. */
function serveNeeds(count: number, isThere: (path: string) => boolean) {
  const world = createWorld();
  const { runtime, clock, engine } = world;
  const { context, runner, stopping } = runtime;
  const probe = vi.fn<(need: Need) => { met: boolean }>((need) => ({
    met: need.type === 'path' && isThere(need.path),
  }));
  const monitor = new NeedMonitor({
    context,
    clock,
    stopping,
    probe,
    onChange: () => {},
    wakeIn(delayMs) {
      if (delayMs <= 0) return runner.wake();
      runtime.timers.once(Math.ceil(delayMs), () => runner.wake());
    },
  });
  (context.policies as Policy[]).push({
    confirmNeeds: (needs, lane, isClaim) => monitor.confirm(needs, lane, isClaim),
    reviewLanes: (queue, readyBy) => monitor.review(queue, readyBy),
  });
  const ran: string[] = [];
  engine.setQueue('default', { concurrency: 1 });
  engine.handle(note, ({ payload }) => void ran.push(payload));
  context.catalog.transact(() => {
    for (let job = 0; job < count; job += 1) {
      const options: GatedOptions = { gate: { needs: [{ type: 'path', path: `/${job}` }] } };
      enqueue(context, note, `/${job}`, options);
    }
  });
  serveQueues(runtime, { claimableUpTo: (_queue, now) => now, recordJobStart: () => {} });
  const settle = async (): Promise<void> => {
    for (let turn = 0; turn < 30; turn += 1) await clock.advance(0);
  };
  return { ...world, monitor, probe, ran, settle };
}

test('a claim probes the need of the job that it starts, and no other', async () => {
  const { probe, ran, settle } = serveNeeds(600, () => true);
  await settle();
  expect(ran.slice(0, 3)).toEqual(['/0', '/1', '/2']);
  expect(ran.length).toBeLessThan(300);
  expect(probe.mock.calls.length - ran.length).toBeLessThanOrEqual(1);
});

test('a job reads none of the lanes whose needs were found unmet', async () => {
  const { engine, runtime, probe, ran, settle } = serveNeeds(600, () => false);
  await settle();
  expect(probe).toHaveBeenCalledTimes(600);

  const statements = vi.spyOn(runtime.catalog, 'sql');
  engine.enqueue(note, 'plain');
  await settle();
  expect(ran).toEqual(['plain']);
  expect(probe).toHaveBeenCalledTimes(600);
  expect(statements.mock.calls.length).toBeLessThan(200);
});

test('unmet needs are probed again 200 a second, and each gets its turn even if the clock is set back', async () => {
  let present = '';
  const { clock, probe, ran, settle } = serveNeeds(1000, (path) => path === present);
  await settle();
  present = '/999';
  clock.jump(DAY);
  await clock.advance(3 * SECOND);
  expect(probe.mock.calls.length - 1000).toBeGreaterThanOrEqual(150);
  expect(probe.mock.calls.length - 1000).toBeLessThanOrEqual(250);
  clock.jump(-DAY);
  await clock.advance(5 * SECOND);
  await settle();
  expect(ran).toEqual(['/999']);
});

test('a drain probes a missing path again, which explains the wait meanwhile', async () => {
  let isThere = false;
  const { monitor, ran, settle } = serveNeeds(1, () => isThere);
  await settle();
  isThere = true;
  monitor.clear();
  expect(monitor.lastKnown({ type: 'path', path: '/0' })).toMatchObject({ met: false });
  await settle();
  expect(ran).toEqual(['/0']);
});
