import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { createWorld, note, START } from '../../../test/world.ts';
import { HOUR, mergeRule, toIso } from '../../contract/index.ts';
import { settle } from '../../queue/run/settle.ts';

/** The rows of the table in the manual. */
const CASES = readFileSync(new URL('../../../../docs/jobs.md', import.meta.url), 'utf8')
  .split('\n\n')
  .filter((block) => block.startsWith('| `--merge`'))
  .flatMap((table) => table.split('\n').slice(2))
  .map((row) => {
    const [rule = '', waits, start, runs, retried] = row
      .split('|')
      .slice(1)
      .map((cell) => cell.trim());
    return { merge: mergeRule.parse(/`(\w+)`/.exec(rule)?.[1]), waits, start, runs, retried };
  });

test('the manual has a row for each merge', () => {
  expect(CASES.map(({ merge }) => merge)).toEqual(mergeRule.options);
});

test.each(CASES)('$merge does what the manual says', async ({ merge, ...manual }) => {
  const { call, add, finished, sandbox } = await startHosted();
  const inHours = (hours: number): string => toIso(Date.parse('2099-01-01') + hours * HOUR);
  const mergeInto = async (key: string, hours: number) => {
    const id = await add('echo old', { key, runAt: inHours(2) });
    const added = await call('jobs.add', { command: 'echo new', key, merge, runAt: inHours(hours) });
    const { name, runAt } = await call('jobs.get', { id });
    expect([name, added.id === id]).toEqual([
      added.merged === 'replaced' ? 'echo new' : 'echo old',
      !!added.merged,
    ]);
    return { merged: added.merged ?? 'added', moved: runAt === inHours(hours) };
  };
  const [earlier, later] = [await mergeInto('a', 1), await mergeInto('b', 3)];

  const id = await add('until [ -e go ]; do sleep 0.05; done; [ "$LULL_ATTEMPT" = 2 ]', {
    key: 'c',
    attempts: 2,
    backoffMs: 1,
  });
  await expect.poll(async () => (await call('jobs.get', { id })).state).toBe('running');
  const { merged } = await call('jobs.add', { command: 'true', key: 'c', merge });
  writeFileSync(`${sandbox.work}/go`, '');
  expect({
    waits: later.merged,
    start: later.moved ? 'the new one' : earlier.moved ? 'the earlier one' : 'its own',
    runs: merged ?? 'added',
    retried: (await finished(id)).state === 'succeeded' ? 'yes' : 'no',
  }).toEqual(manual);
});

test('in the library, skip holds until the job has ended, and debounce ends a wait to retry', () => {
  const { engine, runtime, claim } = createWorld();
  const add = (merge: 'skip' | 'debounce', delayMs = 0) =>
    engine.enqueue(note, merge, { key: 'k', merge, delayMs });
  expect([add('skip'), add('skip')]).toEqual([
    { id: 1, merged: null },
    { id: 1, merged: 'skipped' },
  ]);
  const { runId } = claim();
  expect([add('skip'), engine.enqueue(note, 'keyless', { merge: 'skip', delayMs: HOUR })]).toEqual([
    { id: 1, merged: 'skipped' },
    { id: 2, merged: null },
  ]);

  runtime.catalog.transact(() => settle(runtime.context, runId, { type: 'retry', afterMs: HOUR }));
  expect(add('debounce', 5000)).toEqual({ id: 1, merged: 'replaced' });
  expect(engine.job(1)).toMatchObject({
    payload: 'debounce',
    runAt: toIso(START + 5000),
    waitReason: 'start-time',
  });
  engine.cancel(1);
  expect(add('skip')).toEqual({ id: 3, merged: null });
});
