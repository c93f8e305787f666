import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { HOUR, methods, sumCoverage, toIso, type Input, type SearchPage } from '../../contract/index.ts';
import { OutputWriter } from '../../tasks/output/output-writer.ts';
import { RunFiles } from '../../tasks/output/run-files.ts';
import { searchOutput } from './search-output.ts';

type Query = Input<'output.search'>;

function createSearched() {
  const world = createWorld();
  const { context, catalog } = world.runtime;
  const files = new RunFiles(world.sandbox.home);

  /** Adds a job that has had a run for each output. */
  function addJob(...outputs: string[]): number[] {
    const { id } = world.engine.enqueue(note, 'a job');
    return outputs.map((output) => {
      const run = `INSERT INTO runs (job_id, attempt, kept, lease_expires_at, started_at) VALUES (?, 1, 0, 0, ?)`;
      const runId = Number(catalog.sql(run).run(id, context.now()).lastInsertRowid);
      const writer = new OutputWriter(files, runId, []);
      writer.write(Buffer.from(output));
      const { outputBytes, tail } = writer.finish({});
      const end = `UPDATE runs SET ended_at = started_at, outcome = 'retried', output_bytes = ?, tail = ? WHERE id = ?`;
      catalog.sql(end).run(outputBytes, tail, runId);
      return runId;
    });
  }

  const readPage = (query: Query): Promise<SearchPage> =>
    searchOutput(context, files, methods['output.search'].input.parse(query));

  async function readPages(query: Query): Promise<SearchPage[]> {
    const pages = [await readPage(query)];
    for (let cursor; (cursor = pages.at(-1)?.next);) pages.push(await readPage({ ...query, cursor }));
    return pages;
  }
  return { ...world, files, addJob, readPage, readPages };
}

const placesOf = (pages: SearchPage[]): string[] =>
  pages.flatMap(({ items }) =>
    items.flatMap(({ job, run, lines }) => lines.map(({ line }) => `${job}.${run}:${line}`)),
  );
const coverageOf = (pages: SearchPage[]): object => sumCoverage(pages.map(({ searched }) => searched));

test('every limit gives each line once, newest job and run first, and no empty last page', async () => {
  const { addJob, readPages } = createSearched();
  addJob('hit\n');
  addJob('nothing\n');
  addJob('hit\nmiss\nhit', '', `hit\n${'miss\n'.repeat(60_000)}hit\nhit\n`);
  for (let limit = 1; limit <= 7; limit += 1) {
    const pages = await readPages({ text: 'HIT', limit });
    expect(placesOf(pages)).toEqual(['3.3:1', '3.3:60002', '3.3:60003', '3.1:1', '3.1:3', '1.1:1']);
    expect(pages).toHaveLength(Math.ceil(6 / limit));
    expect(coverageOf(pages)).toEqual({ runs: 4, removed: 0, cut: 0 });
  }
});

test('with a limit for each run, the rest of its lines are counted and it is never divided', async () => {
  const { addJob, readPages } = createSearched();
  addJob('hit\n'.repeat(3), 'hit\n'.repeat(100_000));
  const pages = await readPages({ text: 'hit', perRun: 2, limit: 1 });
  expect(placesOf(pages)).toEqual(['1.2:1', '1.2:2', '1.1:1', '1.1:2']);
  expect(pages.flatMap(({ items }) => items.map(({ moreLines }) => moreLines))).toEqual([99_998, 1]);
});

test('a cut is one line, as in the saved file, and is reported', async () => {
  const { addJob, readPages } = createSearched();
  const line = `${'x'.repeat(999)}\n`;
  addJob(`hit\n${line.repeat(7000)}hit\n${line.repeat(6000)}hit\nhit`);
  const pages = await readPages({ text: 'hit', limit: 1 });
  // The head ends within its line 5,001. From 9 MB on there are 4,001 lines, the first of them in part.
  expect(placesOf(pages)).toEqual(['1.1:1', '1.1:9004', '1.1:9005']);
  expect(coverageOf(pages)).toEqual({ runs: 1, removed: 0, cut: 1 });
});

test('of output that is no longer kept, the tail is searched', async () => {
  const { addJob, readPages, files } = createSearched();
  const [runId = 0] = addJob(`hit early\n${'a\nb\n'.repeat(10)}hit late\nhit last\n`);
  rmSync(files.head(runId));
  const pages = await readPages({ text: 'hit', limit: 1 });
  expect(pages.flatMap(({ items }) => items.flatMap(({ lines }) => lines))).toEqual([
    { line: null, text: 'hit late' },
    { line: null, text: 'hit last' },
  ]);
  expect(coverageOf(pages)).toEqual({ runs: 1, removed: 1, cut: 0 });
});

test('since goes by when each run ended', async () => {
  const { addJob, readPages, clock } = createSearched();
  addJob('hit');
  const ended = clock.now();
  await clock.advance(HOUR);
  addJob('hit');
  expect(placesOf(await readPages({ text: 'hit', since: toIso(ended) }))).toEqual(['2.1:1', '1.1:1']);
  expect(placesOf(await readPages({ text: 'hit', since: toIso(ended + 1) }))).toEqual(['2.1:1']);
});

test('a call does a bounded amount of work, and lets other work run meanwhile', async () => {
  const { addJob, readPages } = createSearched();
  addJob('hit');
  for (let job = 0; job < 5; job += 1) addJob(`${'x'.repeat(999)}\n`.repeat(9000));
  let turns = 0;
  let next = setImmediate(function count() {
    turns += 1;
    next = setImmediate(count);
  });
  const pages = await readPages({ text: 'hit' });
  clearImmediate(next);
  expect(pages.map((page) => placesOf([page]))).toEqual([[], ['1.1:1']]);
  expect(turns).toBeGreaterThan(45_000_000 / 300_000);
});

test('a search goes on past many jobs that never ran, and past a job that was pruned between pages', async () => {
  const { addJob, readPage, readPages, runtime } = createSearched();
  addJob('hit');
  runtime.catalog.transact(() => Array.from({ length: 1200 }, () => addJob()));
  addJob('hit\nhit');
  const { next } = await readPage({ text: 'hit', limit: 1 });
  runtime.catalog.sql('DELETE FROM jobs WHERE id = 1202').run();
  expect(placesOf(await readPages({ text: 'hit', cursor: next ?? undefined }))).toEqual(['1.1:1']);
});
