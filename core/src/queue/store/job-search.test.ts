import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { countMatches, findJobIds } from './job-search.ts';

test('a search and its counts cover every job once, however far apart the ids are', async () => {
  const { engine, runtime } = createWorld();
  const { context, catalog } = runtime;
  const ids = [1, 2, 10_001, 10_002, 10_003, 20_002, 900_000, 5_000_000];
  for (const id of ids) {
    catalog.sql(`UPDATE sqlite_sequence SET seq = ? WHERE name = 'jobs'`).run(id - 1);
    engine.enqueue(note, 'a', { name: id === 2 ? 'other' : 'Backup' });
  }
  engine.cancel(10_002);
  const newestFirst = ids.toReversed();

  expect(await findJobIds(context, {}, 100)).toEqual(newestFirst);
  expect(await findJobIds(context, { search: 'back' }, 100)).toEqual(newestFirst.filter((id) => id !== 2));
  expect(await findJobIds(context, { search: 'back' }, 2, 900_000)).toEqual([20_002, 10_003]);
  expect(await countMatches(context, { search: 'back' })).toMatchObject({ pending: 6, cancelled: 1 });
  expect(await countMatches(context, { upToId: 10_002 })).toMatchObject({ pending: 3, cancelled: 1 });
  expect(await countMatches(context, { upToId: 4_999_999, states: ['pending'] })).toMatchObject({
    pending: 6,
    cancelled: 0,
  });
});

test('a search finds text that JSON stores with escapes', async () => {
  const { engine, runtime } = createWorld();
  engine.enqueue({ kind: 'command', payload: { parse: (value) => value } }, { command: 'dir "C:\\tmp"' });
  expect(await findJobIds(runtime.context, { search: '"C:\\tmp"' }, 1)).toEqual([1]);
  expect(await findJobIds(runtime.context, { search: 'mand":' }, 1)).toEqual([]);
});
