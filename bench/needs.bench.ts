import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Call } from '../core/dist/contract/index.js';
import { Sandbox } from '../core/test/sandbox.ts';
import { expect, test } from '../e2e/support/app.ts';
import { connectToEngine } from './engine-client.ts';
import { checkTarget, interleave } from './figures.ts';

const [FEW, MANY] = [100, 6000];
const JOBS = 100;
const ROUNDS = 3;

/** Stands for the number that makes each job's need a distinct one. */
const NUMBER = '@number@';

interface Case {
  name: string;
  need: string;
  /** If so, the waiting jobs are the ones that run. Otherwise plain jobs run past them. */
  isMet: boolean;
}

const CASES: Case[] = [
  { name: 'paths that are there', need: `path:there/${NUMBER}`, isMet: true },
  { name: 'paths that are missing', need: `path:missing/${NUMBER}`, isMet: false },
  { name: 'checks that pass', need: `check:true ${NUMBER}`, isMet: true },
];

const COPIED = 'queue, kind, name, priority, payload, attempt_limit, fail_on_crash, created_at, run_at';
const COPY_FIRST_JOB = `
  INSERT INTO jobs (${COPIED}, gate) SELECT ${COPIED}, replace(gate, '${NUMBER}', ?) FROM jobs WHERE id = 1`;

/** The time that the engine's main thread has spent on a processor. */
const cpuMs = (pid: number): number => parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6;

/** Starts an engine in which `waiting` jobs have distinct needs. Returns a function that measures the cost of a job. */
async function prepare(
  sandbox: Sandbox,
  { need, isMet }: Case,
  waiting: number,
): Promise<() => Promise<number>> {
  const { pid = 0 } = await sandbox.serve();
  const call: Call = await connectToEngine(sandbox);
  await call('settings.set', { keepBackups: 0 });
  await call('queues.pause', { name: 'default' });
  mkdirSync(sandbox.path('there'));
  const job = { command: ['true'], cwd: sandbox.work };
  writeFileSync(sandbox.path(`there/${NUMBER}`), '');
  await call('jobs.add', { ...job, needs: [need] });
  for (let number = 1; number < waiting; number += 1) writeFileSync(sandbox.path(`there/${number}`), '');
  // Adding thousands, each in a commit of its own, would take longer than the measurement.
  const db = new Database(join(sandbox.home, 'catalog.db'));
  const copy = db.prepare(COPY_FIRST_JOB);
  db.transaction(() => {
    for (let number = 1; number < waiting; number += 1) copy.run(String(number));
  }).immediate();
  db.close();

  let added = waiting;
  async function measure(): Promise<number> {
    const before = await call('jobs.count', {});
    for (let left = isMet ? waiting - before.pending : JOBS; left > 0; left -= 1) {
      writeFileSync(sandbox.path(`there/${(added += 1)}`), '');
      await call('jobs.add', { ...job, needs: isMet ? [need.replace(NUMBER, String(added))] : [] });
    }
    const cpuBefore = cpuMs(pid);
    await call('queues.resume', { name: 'default' });
    while ((await call('jobs.count', {})).succeeded < before.succeeded + JOBS) await sleep(100);
    await call('queues.pause', { name: 'default' });
    await expect.poll(async () => (await call('jobs.count', {})).running).toBe(0);
    const usedMs = cpuMs(pid) - cpuBefore;
    return usedMs / ((await call('jobs.count', {})).succeeded - before.succeeded);
  }
  // The first round starts the keeper, and probes each missing path for the first time.
  await measure();
  return measure;
}

for (const each of CASES) {
  test(`a job's cost with many waiting needs: ${each.name}`, async ({ sandbox }) => {
    const other = new Sandbox();
    try {
      const costs = await interleave('ms of the engine for each job', ROUNDS, {
        few: await prepare(sandbox, each, FEW),
        many: await prepare(other, each, MANY),
      });
      checkTarget(`${MANY} needs ÷ ${FEW}`, costs.many / costs.few, { atMost: 2 });
    } finally {
      other.remove();
    }
  });
}
