import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { createSandbox } from '../../../test/world.ts';
import { openEngine } from '../../index.ts';

async function fourWorkers(home: string, mode: string): Promise<number[]> {
  const worker = join(import.meta.dirname, '../../../test/worker.js');
  const results = await Promise.all(
    [1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [worker, home, mode])),
  );
  return results.flatMap(({ stdout }) => JSON.parse(stdout));
}

test('four processes on one catalog run 2,000 jobs once each', async () => {
  const { home } = createSandbox();
  const numbers = Array.from({ length: 2000 }, (_, index) => index);
  const engine = openEngine({ home });
  engine.enqueueMany({ kind: 'count', payload: z.number() }, numbers);
  await engine.close();
  expect((await fourWorkers(home, 'drain')).sort((a, b) => a - b)).toEqual(numbers);
});

test('1,000 racing "add one" merges total 1,000', async () => {
  const { home } = createSandbox();
  await fourWorkers(home, 'merge');
  expect(await fourWorkers(home, 'drain')).toEqual([1000]);
});
