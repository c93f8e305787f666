import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { createWorld, note } from '../../../test/world.ts';
import type { QueueContext } from '../context.ts';
import type { GatedOptions } from '../job-row.ts';
import { countReady, earliestInQueue, nextStartAfter } from './backlog.ts';
import { enqueue } from './enqueue.ts';
import { allHeads } from './lane-heads.ts';

const gated = (turn: string, delayMs: number): GatedOptions => ({ gate: { turn }, delayMs });

const FIRST_JOBS = `
  SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY kind, gate, priority ORDER BY run_at, id) AS place
                  FROM jobs WHERE state = 'pending' AND gate <> '' AND queue = 'default')
  WHERE place = 1 ORDER BY id`;

const headsOf = (context: QueueContext): number[] =>
  Array.from(allHeads(context, 'default'), ({ jobId }) => jobId).sort((a, b) => a - b);

const CHANGES = [
  `UPDATE jobs SET state = 'cancelled', finished_at = 1 WHERE id = :id`,
  `UPDATE jobs SET state = 'pending', finished_at = NULL WHERE id = :id`,
  'UPDATE jobs SET run_at = run_at + :value - 2 WHERE id = :id',
  'UPDATE jobs SET priority = :value % 3 WHERE id = :id',
  `UPDATE jobs SET gate = iif(:value = 0, '', json_object('turn', 's' || (CAST(:value AS INTEGER) % 2))) WHERE id = :id`,
  `UPDATE jobs SET queue = iif(:value < 3, 'default', 'idle') WHERE id = :id`,
  'DELETE FROM jobs WHERE id = :id',
];

const change = fc.record({
  kind: fc.nat(CHANGES.length + 2),
  back: fc.nat(8),
  value: fc.nat(4),
  byOther: fc.nat(9).map((roll) => roll === 5),
});

holds(
  'the heads are the first jobs of the gated lanes, after any change by this connection or another',
  8,
  fc.array(change, { minLength: 80, maxLength: 80 }),
  (changes) => {
    const world = createWorld();
    const { context } = world.runtime;
    const other = world.join().runtime.context;
    let lastId = 0;
    for (const { kind, back, value, byOther } of changes) {
      const writer = byOther ? other : context;
      const sql = CHANGES[kind];
      if (sql) writer.catalog.sql(sql).run({ id: lastId - back, value });
      else lastId = enqueue(writer, note, '', gated(`s${back % 2}`, value)).id;
      expect(headsOf(context)).toEqual(context.catalog.sql(FIRST_JOBS).pluck().all());
    }
  },
);

test('start times and counts cover the jobs of gated and ungated lanes alike', () => {
  const { context } = createWorld().runtime;
  const now = context.now();
  for (const options of [gated('a', 0), gated('a', 20), { delayMs: 10 }, { delayMs: 30 }])
    enqueue(context, note, '', options);
  expect([0, 10, 20, 30].map((ms) => nextStartAfter(context, now + ms))).toEqual([
    now + 10,
    now + 20,
    now + 30,
    null,
  ]);
  expect(earliestInQueue(context, 'default')).toBe(now);
  expect(earliestInQueue(context, 'default', ({ gate }) => gate === '')).toBe(now + 10);
  expect([[note.kind], ['other']].map((kinds) => countReady(context, ['default'], kinds))).toEqual([1, 0]);
});
