import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, START } from '../../../test/world.ts';
import { MINUTE } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { RunFiles } from './run-files.ts';
import { StepsFiles } from './steps-files.ts';

const LONG = 'é'.repeat(100_000);

function rig() {
  const files = new RunFiles(createSandbox().home);
  const folder = dirname(files.steps(1));
  mkdirSync(folder, { recursive: true });
  const clock = createTestClock(START);
  const steps = new StepsFiles(files, clock);
  /** Returns the file's content and inode. */
  const write = (runId: number, run: string, results: object) => {
    const texts = Object.entries(results).map(([name, value]) => [name, JSON.stringify(value)] as const);
    steps.write(runId, Object.assign(new Map(texts), { run }));
    return [JSON.parse(readFileSync(files.steps(runId), 'utf8')), statSync(files.steps(runId)).ino];
  };
  return { files, folder, clock, steps, write };
}

test("a step's file goes to the next step with only the new results written", () => {
  const { steps, write } = rig();
  const [, inode] = write(1, '1.1', { a: LONG });
  steps.release(1);
  expect(write(2, '1.1', { a: 'not read again', b: [1] })).toEqual([{ a: LONG, b: [1] }, inode]);
});

test('a file is not reused by another run of the workflow, by a step beside it, or after its step changed it', () => {
  const { steps, write, files } = rig();
  write(1, '1.1', { a: LONG });
  expect(write(2, '1.1', { a: 2 })[0]).toEqual({ a: 2 });
  steps.release(1);
  expect(write(3, '1.2', { a: LONG + 3 })[0]).toEqual({ a: LONG + 3 });
  appendFileSync(files.steps(3), 'junk');
  steps.release(3);
  expect(write(4, '1.2', { a: 4 })[0]).toEqual({ a: 4 });
});

test('a file that no step takes is removed after a minute', async () => {
  const { steps, write, folder, clock } = rig();
  write(1, '1.1', { a: LONG });
  steps.release(1);
  await clock.advance(MINUTE - 1);
  expect(readdirSync(folder)).toHaveLength(1);
  await clock.advance(1);
  expect(readdirSync(folder)).toEqual([]);
});
