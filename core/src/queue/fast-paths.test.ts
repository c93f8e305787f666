import * as fc from 'fast-check';
import { beforeEach, expect } from 'vitest';
import { awkward, holds } from '../../test/properties.ts';
import { createWorld, note, type World } from '../../test/world.ts';
import { DAY, JOB_STATES, PRIORITIES } from '../contract/index.ts';
import { openIdleDrain } from '../features/idle/idle-drains.ts';
import { compileWorkflow } from '../features/workflows/definition.ts';
import { claim } from './claim/claims.ts';
import type { StoredEnding } from './outcome.ts';
import { PriorityPicker } from './priority-picker.ts';
import { BARE_SUCCESS } from './run/active-run.ts';
import { settle, settleBareSuccesses } from './run/settle.ts';
import { toJobCounts } from './store/backlog.ts';
import { markCancelling } from './store/job-actions.ts';
import { countMatches, findJobIds } from './store/job-search.ts';
import { pruneJobs } from './store/prune.ts';

// Each fast path here has a simpler equivalent, and must leave the catalog exactly as that does.
let world: World;
beforeEach(() => {
  world = createWorld();
  world.engine.setQueue('other');
  world.runtime.owners.register();
});

function dump() {
  const { db } = world.runtime.catalog;
  const tables = db.prepare(`SELECT name FROM sqlite_schema WHERE type = 'table'`).pluck().all() as string[];
  return Object.fromEntries(tables.map((name) => [name, db.prepare(`SELECT * FROM ${name}`).all()]));
}

/** Returns what `work` returns and the catalog that it leaves, and then undoes it. */
async function runAndRollBack<Result>(work: () => Result) {
  const { db } = world.runtime.catalog;
  db.exec('SAVEPOINT trial');
  try {
    return { result: await work(), catalog: dump() };
  } finally {
    db.exec('ROLLBACK TO trial; RELEASE trial');
  }
}

const queue = fc.constantFrom('default', 'other');
const options = fc.record(
  {
    queue,
    name: awkward,
    priority: fc.constantFrom(...PRIORITIES),
    delayMs: fc.nat(5000),
    attempts: fc.integer({ min: 1, max: 3 }),
    backoffMs: fc.nat(100),
    onCrash: fc.constantFrom('rerun' as const, 'fail' as const),
  },
  { requiredKeys: [] },
);

function start(name: string) {
  const { runtime, clock, engine } = world;
  engine.enqueue(note, 'a', { queue: name, priority: 'high', attempts: 3 });
  const kinds = new Map([[note.kind, { leaseMs: 1000, kept: false }]]);
  const request = { queue: name, limit: 1, ownerId: 1, kinds, picker: new PriorityPicker('strict') };
  return claim(runtime.context, request, clock.now());
}

const runHistories = fc.array(
  fc.record({ queue, past: fc.constantFrom('fresh', 'cancelling', 'rerun', 'reclaimed', 'settled') }),
  { maxLength: 8 },
);

holds('settling bare successes together equals settling each', 60, runHistories, async (jobs) => {
  const { context } = world.runtime;
  function prepare() {
    openIdleDrain(context, 'other', 'lull');
    return jobs.flatMap(({ queue: name, past }) =>
      start(name).flatMap((run) => {
        if (past === 'cancelling') markCancelling(context, run.jobId);
        if (past === 'settled') settle(context, run.runId, { type: 'done' });
        if (past === 'rerun' || past === 'reclaimed')
          settle(context, run.runId, { type: 'lost', reason: 'Gone' });
        return past === 'rerun' ? [run, ...start(name)] : [run];
      }),
    );
  }

  const together = await runAndRollBack(() => settleBareSuccesses(context, prepare()));
  const each = await runAndRollBack(() =>
    prepare().flatMap(({ runId }) => (settle(context, runId, BARE_SUCCESS) ? [] : [runId])),
  );

  expect(together).toEqual(each);
});

holds(
  'adding many jobs at once equals adding each',
  60,
  fc.tuple(fc.array(awkward, { maxLength: 6 }), options),
  async ([payloads, given]) => {
    const { engine } = world;
    // A task that names its jobs does not take the fast path.
    const task = { ...note, name: undefined };

    const atOnce = await runAndRollBack(() => engine.enqueueMany(task, payloads, given));
    const each = await runAndRollBack(() => payloads.map((payload) => engine.enqueue(task, payload, given)));

    expect(atOnce).toEqual(each);
  },
);

const ENDINGS: StoredEnding[] = [
  { type: 'done' },
  { type: 'abandon' },
  { type: 'retry' },
  { type: 'snooze', until: 0, delegates: true },
];

const jobHistories = fc.array(
  fc.record({
    queue,
    ending: fc.option(fc.constantFrom(...ENDINGS)),
    afterwards: fc.constantFrom('nothing', 'cancel', 'retry', 'prune'),
  }),
  { maxLength: 10 },
);

const filters = fc.record(
  { queue, states: fc.subarray([...JOB_STATES]), upToId: fc.integer({ min: 1, max: 10 }) },
  { requiredKeys: [] },
);

holds(
  'the totals that triggers keep equal a count of the jobs',
  100,
  fc.tuple(jobHistories, filters),
  async ([jobs, filter]) => {
    const { engine, runtime } = world;
    const { context } = runtime;
    const definition = compileWorkflow({ name: 'flow', steps: [{ signal: 'go' }] });

    const { result } = await runAndRollBack(async () => {
      for (const { queue: name, ending, afterwards } of jobs) {
        for (const { runId, jobId } of start(name)) {
          if (ending?.delegates)
            runtime.catalog
              .sql('UPDATE jobs SET payload = ? WHERE id = ?')
              .run(JSON.stringify({ definition }), jobId);
          if (ending) settle(context, runId, ending);
          if (afterwards === 'cancel') engine.cancel(jobId);
          if (afterwards === 'retry') engine.retry(jobId);
          if (afterwards === 'prune')
            await pruneJobs(context, { maxAgeMs: DAY, maxJobs: 1 }, runtime.stopping);
        }
      }
      const counted = toJobCounts([]);
      for (const id of await findJobIds(context, filter, 100)) counted[engine.job(id).state] += 1;
      return { counted, kept: await countMatches(context, filter) };
    });

    expect(result.kept).toEqual(result.counted);
  },
);
