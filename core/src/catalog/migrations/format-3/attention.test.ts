import { expect, onTestFinished, test } from 'vitest';
import { createFlows, doing, type Flows } from '../../../../test/workflows.ts';
import { createSandbox, note } from '../../../../test/world.ts';
import { DAY, HOUR } from '../../../contract/index.ts';
import { openCatalog } from '../../open.ts';
import { MIGRATIONS } from '../list.ts';

/** Copies jobs and workflows into a catalog of format 2, without the newer columns, and migrates that. */
function throughFormat2({ runtime }: Flows) {
  const { home } = createSandbox();
  const old = openCatalog(home, { synchronous: 'normal' }, MIGRATIONS.slice(0, 2));
  old.db.pragma('foreign_keys = OFF');
  for (const table of ['jobs', 'workflows', 'workflow_events']) {
    const columns = old.db.prepare('SELECT name FROM pragma_table_info(?)').pluck().all(table);
    const insert = old.db.prepare(
      `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
    );
    for (const row of runtime.catalog.db.prepare(`SELECT ${columns.join()} FROM ${table}`).raw().all())
      insert.run(row);
  }
  old.close();
  const catalog = openCatalog(home, { synchronous: 'normal' });
  onTestFinished(() => catalog.close());
  return (query: string) => catalog.db.prepare(query).pluck().all();
}

test('only the failures of the last day ask for attention after the upgrade', async () => {
  const flows = createFlows();
  flows.failing.add('bad');
  for (const wait of [0, 2 * DAY, HOUR]) {
    flows.clock.jump(wait);
    flows.engine.enqueue(note, 'bad', { attempts: 1 });
    flows.start([doing('bad')]);
    await flows.pass();
  }
  const read = throughFormat2(flows);
  expect(read('SELECT dismissed FROM jobs WHERE workflow_id IS NULL ORDER BY id')).toEqual([1, 0, 0]);
  expect(read('SELECT dismissed FROM workflows ORDER BY id')).toEqual([1, 0, 0]);
});

test('the upgrade finds the signals that each workflow waits for', async () => {
  const flows = createFlows();
  flows.start([{ parallel: [{ signal: 'a' }, { signal: 'b' }] }]);
  flows.start([{ sleepMs: DAY }, { signal: 'later' }]);
  const answered = flows.start([{ signal: 'first' }, { signal: 'second' }]);
  flows.engine.workflows.signal(answered, 'first');
  flows.engine.workflows.cancel(flows.start([{ signal: 'never' }]));
  await flows.pass();
  expect(throughFormat2(flows)('SELECT awaiting FROM workflows ORDER BY id')).toEqual([
    '["a","b"]',
    '[]',
    '["second"]',
    '[]',
  ]);
});
