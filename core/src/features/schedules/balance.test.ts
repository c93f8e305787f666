import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHANGES, TIMINGS, walkMinutes } from '../../../test/minute-walk.ts';
import { scaled, SEED } from '../../../test/properties.ts';
import { createWorld, note } from '../../../test/world.ts';
import { HOUR, MINUTE } from '../../contract/index.ts';
import { scheduleContext } from './context.ts';
import { addSchedule } from './editing.ts';

const schedule = fc.record({
  timing: fc.constantFrom(...TIMINGS),
  pinned: fc.boolean(),
  catchUp: fc.constantFrom('latest', 'all', 'skip'),
  overlap: fc.constantFrom(null, 'allow', 'skip', 'queue'),
  windowMs: fc.option(fc.integer({ min: 1, max: 6 * HOUR })),
  catchUpMax: fc.integer({ min: 1, max: 5 }),
});

const step = fc.record({
  event: fc.constantFrom(
    'stay up',
    'sleep',
    'crash',
    'stop',
    'failed writes',
    'two tickers',
    'clock set back',
    'backfill',
    'drain',
  ),
  ms: fc.oneof(fc.integer({ min: 0, max: 3 * MINUTE }), fc.integer({ min: 0, max: 9 * HOUR })),
  table: fc.constantFrom('jobs', 'firings', 'misses'),
});

test('through sleeps, crashes, failed writes and a wrong clock, each occurrence is counted exactly once', async () => {
  const story = fc.asyncProperty(
    fc.constantFrom(...CHANGES),
    fc.array(schedule, { minLength: 1, maxLength: 3 }),
    fc.array(step, { minLength: 4, maxLength: 16 }),
    async ([zone, change], schedules, steps) => {
      const world = createWorld();
      const { clock } = world;
      const start = Date.parse(change) - 8 * HOUR + 1234;
      clock.jump(start - clock.now());
      world.machine.zone = zone;
      const members = [world.join()];
      let up = members[0] ?? world;
      for (const [index, { timing, pinned, ...settings }] of schedules.entries()) {
        const job = { task: note, payload: '' };
        addSchedule(scheduleContext(up.runtime), {
          name: `s${index}`,
          expression: timing.cron,
          settings: { ...settings, tz: pinned ? zone : null },
          job,
        });
      }

      let latest = start;
      for (const { event, ms, table } of steps) {
        const { db } = up.runtime.catalog;
        if (event === 'stop') await up.engine.close();
        if (event === 'crash') up.setLiveness('dead');
        if (event === 'stop' || event === 'crash') members.push((up = world.join()));
        if (event === 'failed writes')
          db.exec(
            `CREATE TEMP TRIGGER fault AFTER INSERT ON ${table} BEGIN SELECT RAISE(ABORT, 'fault'); END`,
          );
        if (event === 'drain')
          db.exec(`UPDATE jobs SET state = 'cancelled', finished_at = 0 WHERE state = 'pending'`);
        if (event === 'stay up') {
          for (let left = ms % HOUR; left > 0; left -= 40_000) {
            clock.jump(40_000);
            await up.engine.schedules.tick();
          }
        } else clock.jump(event === 'clock set back' ? -Math.min(ms, clock.now() - start) : ms);
        latest = Math.max(latest, clock.now());
        if (event === 'backfill')
          await up.engine.schedules.backfill('s0', {
            from: Math.max(start, clock.now() - HOUR),
            to: clock.now(),
          });
        await Promise.all(
          [up, ...(event === 'two tickers' ? [world] : [])].map(({ engine }) => engine.schedules.tick()),
        );
        if (event === 'failed writes') db.exec('DROP TRIGGER fault');
      }
      clock.jump(latest - clock.now());
      await up.engine.schedules.tick();

      for (const [index, { timing }] of schedules.entries()) {
        const name = `s${index}`;
        const occurrences = walkMinutes(timing, zone, start, latest);
        const jobs = world.runtime.catalog.db
          .prepare('SELECT scheduled_for FROM jobs WHERE schedule = ?')
          .pluck()
          .all(name) as number[];
        const ranges = world.engine.schedules.missed({ schedule: name, limit: 10_000 });
        const within = ranges.map(({ first, last }) =>
          occurrences.filter((at) => at >= Date.parse(first) && at <= Date.parse(last)),
        );
        const missed = new Set(within.flat());
        const fired = jobs.filter((at) => !missed.has(at));

        expect(new Set(jobs).size).toBe(jobs.length);
        expect(ranges.map(({ count, madeUp }) => [count, madeUp])).toEqual(
          within.map((some) => [some.length, some.filter((at) => jobs.includes(at)).length]),
        );
        expect([...fired, ...within.flat()].sort((a, b) => a - b)).toEqual(occurrences);
        expect(world.engine.schedules.list()[index]).toMatchObject({
          fired: fired.length,
          missed: missed.size,
        });
      }
      for (const { runtime } of [world, ...members]) runtime.catalog.close();
    },
  );
  await fc.assert(story, { seed: SEED, numRuns: scaled(150) });
}, 600_000);
