import { expect, test } from 'vitest';
import { scaled } from '../../../test/properties.ts';
import { createFlows, doing, type Flows } from '../../../test/workflows.ts';
import type { Step } from '../../index.ts';
import { listRecoveries, NO_TIMERS } from '../../queue/store/recovery-log.ts';
import { countOrphans, listSweptTimers, purgeOrphans } from './sweep.ts';

const sleeps = (count: number, ms: number): Step[] =>
  Array.from({ length: count }, (_, index) => ({ name: `${ms}-${index}`, sleepMs: ms }));

/** A workflow that sleeps until `ms`, then runs a step. */
function sleeping(ms = 5): Flows {
  const flows = createFlows();
  flows.start([{ name: 'nap', sleepMs: ms }, doing('next')]);
  return flows;
}

/** Records that these timers fired, as if the process had crashed before it advanced their workflows. */
const recordFires = (where: string): string => `
  INSERT INTO workflow_events (workflow_id, run, at, type, subject, data)
  SELECT workflow_id, 1, due_at, 'timer-fired', timer, json_object('arming', arming) FROM workflow_timers WHERE ${where}`;

/** Sweeps at time 20, and returns the counts that are not 0. */
async function sweep({ engine, clock }: Flows): Promise<object> {
  clock.jump(20 - clock.now());
  const { maxLateMs: _, ...counts } = (await engine.recover()).timers;
  const { due, rearmed: __, ...fates } = counts;
  expect(Object.values(fates).reduce((sum, count) => sum + count)).toBe(due);
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

test('a row that matches an armed timer fires once, and advances its workflow once', async () => {
  const flows = sleeping();
  expect([await sweep(flows), await sweep(flows)]).toEqual([{ due: 1, fired: 1 }, {}]);
  expect([flows.events('timer-fired'), flows.events('step-started'), flows.rows()]).toEqual([
    ['step:nap'],
    ['nap', 'next'],
    [],
  ]);
  expect(listSweptTimers(flows.runtime.context, 1, { limit: 9 })).toMatchObject([
    { fate: 'fired', name: 'flow', lateMs: 15 },
  ]);
});

test('a row that fired without advancing its workflow is redelivered, and does not fire again', async () => {
  const flows = sleeping();
  flows.exec(recordFires('true'));
  expect(await sweep(flows)).toEqual({ due: 1, redelivered: 1 });
  expect([flows.events('timer-fired'), flows.events('step-started')]).toEqual([
    ['step:nap'],
    ['nap', 'next'],
  ]);
});

test.each<[string, (flows: Flows) => void]>([
  ['is cancelled', ({ exec }) => exec(recordFires('true').replace('timer-fired', 'timer-cancelled'))],
  [
    'is unknown to this run',
    ({ exec }) => exec(`INSERT INTO workflow_timers VALUES (1, 'step:other', 1, 5, NULL, 0)`),
  ],
  [
    'belongs to a finished workflow',
    ({ engine, exec }) => (
      engine.workflows.cancel(1),
      exec(`INSERT INTO workflow_timers VALUES (1, 'step:nap', 3, 5, NULL, 0)`)
    ),
  ],
  [
    'has fired for a paused workflow',
    ({ engine, exec }) => (engine.workflows.pause(1), exec(recordFires('true'))),
  ],
])('a row that %s is retired, and never fired', async (what, prepare) => {
  const flows = sleeping(what.includes('unknown') ? 300 : 5);
  prepare(flows);
  const fires = flows.events('timer-fired');
  expect(await sweep(flows)).toEqual({ due: 1, retired: 1 });
  expect([flows.events('timer-fired'), flows.events('step-started')]).toEqual([fires, ['nap']]);
  expect(flows.rows()).toEqual(what.includes('unknown') ? ['step:nap 300'] : []);
});

test('the row of a fired deadline is retired, and its workflow has timed out', async () => {
  const flows = createFlows();
  flows.start([{ signal: 'go' }], { deadlineMs: 5 });
  flows.exec(recordFires('true'));
  expect(await sweep(flows)).toEqual({ due: 1, retired: 1 });
  expect(flows.engine.workflows.get(1).state).toBe('timed-out');
});

test('a row that is due earlier than its history says does not fire, and is replaced by the correct row', async () => {
  const flows = sleeping(300);
  flows.exec('UPDATE workflow_timers SET due_at = 5');
  expect(await sweep(flows)).toEqual({ due: 1, superseded: 1, rearmed: 1 });
  expect([flows.events('timer-fired'), flows.rows()]).toEqual([[], ['step:nap 300']]);
});

test('a row of an earlier arming is superseded, and the newer arming survives', async () => {
  const flows = createFlows();
  flows.start([{ name: 'w', signal: 'go', timeoutMs: 15 }]);
  await flows.pass(15);
  flows.engine.workflows.retry(1);
  flows.exec('UPDATE workflow_timers SET arming = 3, due_at = 15');
  expect(await sweep(flows)).toEqual({ due: 1, superseded: 1, rearmed: 1 });
  expect([flows.engine.workflows.get(1).state, flows.rows()]).toEqual(['running', ['step:w 30']]);
});

test.each([
  'DELETE FROM workflow_timers',
  'UPDATE workflow_timers SET due_at = 9000',
  'UPDATE workflow_timers SET due_at = 1, arming = 99',
])(
  'a timer that is overdue in the history fires after %s, even if an earlier sweep found nothing wrong',
  async (damage) => {
    const flows = sleeping();
    await flows.engine.recover();
    flows.exec(damage);
    expect(await sweep(flows)).toEqual({ due: 1, fired: 1, rearmed: 1 });
  },
);

test('a row that cannot be removed stays until the next sweep removes it', async () => {
  const flows = sleeping();
  flows.exec(
    `CREATE TEMP TRIGGER fault BEFORE DELETE ON workflow_timers BEGIN SELECT RAISE(ABORT, 'stuck'); END`,
  );
  expect(await sweep(flows)).toEqual({ due: 1, retireFailures: 1 });
  flows.exec('DROP TRIGGER fault');
  expect(await sweep(flows)).toEqual({ due: 1, redelivered: 1 });
  expect([flows.events('timer-fired'), flows.events('step-started'), flows.rows()]).toEqual([
    ['step:nap'],
    ['nap', 'next'],
    [],
  ]);
});

test('a row that cannot be fired keeps its error, and the sweep continues', async () => {
  const flows = sleeping();
  flows.start([{ sleepMs: 5 }]);
  flows.exec(`CREATE TEMP TRIGGER fault BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'no room'); END`);
  expect(await sweep(flows)).toEqual({ due: 2, fired: 1, fireFailures: 1 });
  expect(flows.runtime.catalog.db.prepare('SELECT last_error FROM workflow_timers').pluck().all()).toEqual([
    'no room',
  ]);
  flows.exec('DROP TRIGGER fault');
  expect(await sweep(flows)).toEqual({ due: 1, fired: 1 });
});

test('a row with no history stays, causes one notice, is counted by each sweep, and can be purged', async () => {
  const flows = sleeping(300);
  const { context, catalog } = flows.runtime;
  flows.exec(`INSERT INTO workflow_timers VALUES (77, 'step:x', 1, 5, NULL, 0)`);
  expect([await sweep(flows), await sweep(flows)]).toEqual([
    { due: 1, orphans: 1 },
    { due: 1, orphans: 1 },
  ]);
  expect(catalog.number('SELECT count(*) AS value FROM pending_notices')).toBe(1);
  expect([countOrphans(context), purgeOrphans(context), flows.rows()]).toEqual([1, 1, ['step:nap 300']]);
});

test('601 due rows over two workflows give 1 fired, 300 redelivered and 300 retired, with two history reads', async () => {
  const flows = createFlows();
  flows.start([{ parallel: [...sleeps(300, 5), ...sleeps(1, 10), { signal: 'go' }] }]);
  flows.exec(recordFires('due_at = 5'));
  flows.start([{ parallel: sleeps(300, 5) }]);
  flows.exec('CREATE TEMP TABLE saved AS SELECT * FROM workflow_timers WHERE workflow_id = 2');
  flows.engine.workflows.cancel(2);
  flows.exec('INSERT INTO workflow_timers SELECT * FROM saved');

  const reads = flows.countReads();
  expect(await sweep(flows)).toEqual({ due: 601, fired: 1, redelivered: 300, retired: 300 });
  expect([await sweep(flows), reads()]).toEqual([{}, 2]);
});

test('a sweep that aborts still stores its counts, its restored timers and its duration', async () => {
  const flows = sleeping();
  const { clock, runtime } = flows;
  flows.start([{ sleepMs: 5 }]);
  runtime.catalog.db.function('take_time', () => (clock.jump(7), 1));
  flows.exec(`
    DELETE FROM workflow_timers WHERE workflow_id = 1;
    CREATE TEMP TRIGGER fault BEFORE INSERT ON workflow_events WHEN new.workflow_id = 2
    BEGIN SELECT take_time(); SELECT RAISE(ROLLBACK, 'disk gone'); END`);
  await sweep(flows);
  expect(listRecoveries(runtime.context, { limit: 1 })).toMatchObject([
    {
      error: 'disk gone',
      elapsedMs: 7,
      timers: { ...NO_TIMERS, due: 1, fired: 1, rearmed: 1, maxLateMs: 15 },
    },
  ]);
});

const MANY = Math.min(scaled(1000), 1000);

test(`${MANY} workflows with 100 due rows each: each history is read once, the event loop is not blocked, and a second sweep does no work`, async () => {
  const flows = createFlows();
  const steps = [{ parallel: sleeps(100, 5) }, { signal: 'go' }];
  flows.runtime.catalog.transact(() => Array.from({ length: MANY }, () => flows.start(steps)));
  const reads = flows.countReads();
  let [mostBetweenTurns, atLastTurn] = [0, 0];
  const turn = (): void => {
    [mostBetweenTurns, atLastTurn] = [Math.max(mostBetweenTurns, reads() - atLastTurn), reads()];
    waiting = setImmediate(turn);
  };
  let waiting = setImmediate(turn);
  expect(await sweep(flows)).toEqual({ due: MANY * 100, fired: MANY * 100 });
  clearImmediate(waiting);
  expect([reads(), mostBetweenTurns]).toEqual([MANY, 1]);
  expect([await sweep(flows), reads()]).toEqual([{}, MANY]);
}, 300_000);
