import { expect, test } from 'vitest';
import { createMeasuring } from '../../../../test/measured.ts';
import { seedScheduleHistory } from './schedule-history.ts';

test('the upgrade makes from the jobs the same history as their endings would have', async () => {
  const { add, nights, runNow, end, work, engine, runtime } = await createMeasuring('20:00');
  add('@yearly', { tz: 'Asia/Tokyo' });
  add('@yearly', {}, 'other');
  nights(Array.from({ length: 405 }, (_, night) => night));
  for (const name of ['s', 'other']) {
    for (const ending of [{ cpuMs: 3, peakBytes: 9 }, { type: 'abandon', activeMs: 7, cpuMs: 1 } as const]) {
      runNow(name);
      end(ending);
    }
    for (const how of ['warning', 'skipped'] as const) {
      runNow(name);
      await work(how);
    }
    engine.cancel(runNow(name));
  }
  runNow();

  const { db } = runtime.catalog;
  const read = () => ['runs', 'days'].map((table) => db.prepare(`SELECT * FROM schedule_${table}`).all());
  const recorded = read();
  expect(recorded.map(({ length }) => length)).toEqual([103, 401]);
  db.exec('DELETE FROM schedule_runs; DELETE FROM schedule_days');
  seedScheduleHistory(db);
  expect(read()).toEqual(recorded);
});
