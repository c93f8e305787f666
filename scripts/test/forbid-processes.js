// The set-up file of vitest's unit project. Unit tests run with no build, so a keeper, the CLI or the copier
// thread started from one would run stale code, or none.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { basename } from 'node:path';
import workerThreads from 'node:worker_threads';
import { afterAll, afterEach, expect } from 'vitest';

const STARTERS = ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync', 'fork'];

/** @type {Error[]} */
const refusals = [];

/** @param {unknown} program */
function refuse(program) {
  const file = basename(expect.getState().testPath ?? 'NAME.test.ts');
  const error = new Error(
    `This unit test tried to start ${String(program)}. A test that starts a process or a thread needs the build. ` +
      `Rename the file to ${file.replace('.test.', '.process.test.')}, or move the test to a file of that name.`,
  );
  refusals.push(error);
  throw error;
}

// The code under test may catch the refusal and carry on, so it is thrown again after the test.
function failIfRefused() {
  const [first] = refusals.splice(0);
  if (first) throw first;
}

Object.assign(childProcess, Object.fromEntries(STARTERS.map((name) => [name, refuse])));
Object.assign(workerThreads, { Worker: refuse });
syncBuiltinESMExports();

afterEach(failIfRefused);
afterAll(failIfRefused);
