import { expect, test } from 'vitest';
import { MINUTE } from '../../src/contract/index.ts';
import { hunt, PLANTS } from './planted.ts';
import { runSeeds, seedsFrom } from './pool.ts';
import { COUNTED } from './trace.ts';

const PATIENCE_MS = 10 * MINUTE;

test(
  'every promise holds through a quick set of seeds, which meets each kind of work and fault',
  async () => {
    const results = await runSeeds(seedsFrom(1, 100));
    // To replay one: npm run simulate -- --seed K
    expect(results.flatMap(({ seed, failure }) => (failure ? [{ seed, ...failure }] : []))).toEqual([]);
    expect(COUNTED.filter((what) => !results.some(({ totals }) => totals[what]))).toEqual([]);
  },
  PATIENCE_MS,
);

test(
  'a seed gives the same trace in another process, whatever ran before it',
  async () => {
    const traces = async (seeds: number[]): Promise<string[][]> =>
      (await runSeeds(seeds, { withLines: true })).map(({ lines }) => lines);
    const first = await traces(seedsFrom(1, 8));
    expect(await traces(seedsFrom(1, 8).reverse())).toEqual(first);
    expect(new Set(first.map((lines) => lines.join())).size).toBe(8);
  },
  PATIENCE_MS,
);

test.each(PLANTS.slice(0, 1))(
  'a planted fault is caught: $fault',
  async (plant) => {
    expect((await hunt(plant, seedsFrom(1, 100)))?.failure?.check).toBe(plant.breaks);
  },
  PATIENCE_MS,
);
