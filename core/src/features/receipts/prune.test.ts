import { expect, test } from 'vitest';
import { createWorld, note, START } from '../../../test/world.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import { pruneWaitSpans, type SpanLimits } from './prune.ts';
import type { Subject } from './subjects.ts';
import { closeSpan, markUnrecordedSince, openSpan, readSpans } from './wait-spans.ts';

const QUEUE: Subject = { type: 'queue', name: 'default' };
const need = (name: string): Subject => ({ type: 'need', name });

/** Times count from when the oldest kept job was added. */
function createRecord(unmet: [name: string, from: number, to: number][]): Catalog {
  const { engine, runtime } = createWorld();
  engine.enqueue(note, 'kept');
  const { catalog } = runtime;
  openSpan(catalog, { ...QUEUE, cause: 'slot', detail: null }, START - 100);
  for (const [name, from, to] of unmet)
    closeSpan(
      catalog,
      openSpan(catalog, { ...need(name), cause: 'need', detail: null }, START + from),
      START + to,
    );
  return catalog;
}

const prune = (catalog: Catalog, limits?: SpanLimits): Promise<void> =>
  pruneWaitSpans(catalog, START + 1000, new AbortController().signal, limits);

const read = (catalog: Catalog, subject: Subject): string[] =>
  readSpans(catalog, subject, 0, Infinity).map(
    ({ cause, from, to }) => `${cause} ${from - START} ${to - START}`,
  );

test('spans are kept for as long as a job that can have waited through them', async () => {
  const catalog = createRecord([
    ['a', -50, -40],
    ['a', -10, 10],
  ]);
  await prune(catalog);
  expect(read(catalog, need('a'))).toEqual(['need -10 10']);
});

test('a need that flaps loses only its own oldest spans, and says so', async () => {
  const catalog = createRecord([
    ['b', 0, 5],
    ...[10, 20, 30, 40].map((from): [string, number, number] => ['a', from, from + 5]),
  ]);
  await prune(catalog, { perSubject: 2, total: 100 });
  expect(read(catalog, need('a'))).toEqual(['unrecorded 10 35', 'need 40 45']);
  expect(read(catalog, need('b'))).toEqual(['need 0 5']);
});

test('past the limit the whole record begins later, and the gap of a restore stays', async () => {
  const catalog = createRecord([
    ['a', 10, 20],
    ['b', 15, 30],
    ['c', 40, 50],
  ]);
  markUnrecordedSince(catalog, START + 1, START + 2);
  openSpan(catalog, { ...QUEUE, cause: 'slot', detail: null }, START + 2);
  await prune(catalog, { perSubject: 100, total: 3 });
  expect(['a', 'b', 'c'].flatMap((name) => read(catalog, need(name)))).toEqual(['need 40 50']);
  expect(read(catalog, QUEUE)).toEqual(['slot 30 Infinity']);
  expect(read(catalog, { type: 'record', name: '' })).toEqual(['unrecorded 1 2']);
});
