import { expect, test } from 'vitest';
import { createFlows, doing } from '../../../test/workflows.ts';
import { DAY } from '../../contract/index.ts';
import { stepResultsOf } from '../../queue/context.ts';
import { countJobs } from '../../queue/store/backlog.ts';
import { note } from '../../../test/world.ts';
import { dismissWorkflow } from './attention.ts';

test("a workflow keeps its steps' jobs for as long as it is under way", async () => {
  const { start, pass, engine, runtime } = createFlows();
  const id = start([doing('a'), { signal: 'go' }]);
  await pass();
  await pass(90 * DAY);
  expect(await engine.prune()).toBe(0);
  engine.workflows.signal(id, 'go');
  expect(await engine.prune()).toBe(1);
  expect(countJobs(runtime.context).succeeded).toBe(0);
});

test('a failed workflow and its jobs are kept until it is dismissed', async () => {
  const { start, pass, engine, failing, runtime } = createFlows();
  failing.add('b');
  const id = start([doing('a'), doing('b')]);
  await pass();
  await pass(90 * DAY);
  expect(await engine.prune()).toBe(0);
  expect(engine.workflows.get(id).state).toBe('failed');

  dismissWorkflow(runtime.context, id);
  expect(await engine.prune()).toBe(2);
  expect(() => engine.workflows.get(id)).toThrow('no workflow');
});

test('a long result reaches later steps whole, and is not part of the history that each step replays', async () => {
  const { start, pass, runtime } = createFlows();
  const long = 'x'.repeat(200_000);
  const id = start([{ name: 'big', task: note, payload: long, options: { name: 'big' } }, { signal: 'go' }]);
  await pass();
  expect(stepResultsOf(runtime.context, id).get('big')).toBe(JSON.stringify(long));
  expect(runtime.catalog.number('SELECT sum(length(data)) AS value FROM workflow_events')).toBeLessThan(
    long.length / 10,
  );
});
