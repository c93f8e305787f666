import { expect, test } from 'vitest';
import { doing } from '../../../test/workflows.ts';
import { createWorld, note, START, type Member } from '../../../test/world.ts';
import { DAY, HOUR } from '../../contract/index.ts';

const STEPS = [
  doing('export'),
  { name: 'rest', sleepMs: HOUR },
  { parallel: [doing('sales'), { steps: [doing('stock'), { name: 'cool', sleepMs: HOUR }] }] },
  { name: 'approval', signal: 'approved', timeoutMs: DAY },
  doing('publish'),
];

/** Runs the whole workflow, and crashes its process just before or just after commit number `crashAt`. */
async function runWithCrash(
  crashAt: number,
  committed: boolean,
): Promise<{ crashed: boolean; result: object }> {
  const world = createWorld();
  const { clock, runtime: observer } = world;
  const { db } = observer.catalog;
  const repeated: string[] = [];
  let [commits, crashed] = [0, false];

  function launch(): Member {
    const member = world.join();
    const { catalog } = member.runtime;
    member.engine.handle(note, ({ payload, steps }) => {
      if (catalog.db.open && payload in steps) repeated.push(payload);
      return { type: 'done', output: payload };
    });
    const transact = catalog.transact.bind(catalog);
    catalog.transact = (work) => {
      if (catalog.db.inTransaction || ++commits !== crashAt) return transact(work);
      if (committed) transact(work);
      crashed = true;
      catalog.close();
      member.setLiveness('dead');
      throw new Error('crash');
    };
    return member;
  }

  let { engine } = launch();
  for (let round = 0, recovered = false; round < 12; round += 1) {
    try {
      if (!recovered) await engine.recover();
      recovered = true;
      if (!db.prepare('SELECT 1 FROM workflows').get())
        engine.workflows.start({ name: 'flow', steps: STEPS, deadlineMs: 2 * DAY });
      await engine.workflows.tick();
      await engine.drain();
      if (engine.workflows.get(1).awaiting.length > 0) engine.workflows.signal(1, 'approved');
      clock.jump(HOUR / 2);
    } catch (error) {
      if (!crashed) throw error;
      [engine, recovered] = [launch().engine, false];
    }
  }
  const all = (sql: string): unknown[] => db.prepare(sql).pluck().all();
  const result = {
    state: world.engine.workflows.get(1).state,
    repeated,
    jobs: all(`SELECT payload ->> '$' || ' ' || state FROM jobs ORDER BY 1`),
    fired: all(`SELECT subject FROM workflow_events WHERE type = 'timer-fired' ORDER BY 1`),
    early:
      all(`SELECT fire.id FROM workflow_events fire JOIN workflow_events arm ON arm.id = fire.data ->> 'arming'
                WHERE fire.type = 'timer-fired' AND (fire.at < arm.data ->> 'dueAt' OR arm.data ->> 'dueAt' < ${START + HOUR})`),
    rows: all('SELECT timer FROM workflow_timers'),
  };
  return { crashed, result };
}

test.each([false, true])(
  'a workflow ends with the same result whichever commit its process crashes at (after the commit: %s)',
  async (committed) => {
    let crashAt = 0;
    for (let crashed = true; crashed;) {
      const attempt = await runWithCrash(++crashAt, committed);
      crashed = attempt.crashed;
      expect(attempt.result, `at commit ${crashAt}`).toEqual({
        state: 'succeeded',
        repeated: [],
        jobs: ['export succeeded', 'publish succeeded', 'sales succeeded', 'stock succeeded'],
        fired: ['step:cool', 'step:rest'],
        early: [],
        rows: [],
      });
    }
    expect(crashAt).toBeGreaterThan(15);
  },
);
