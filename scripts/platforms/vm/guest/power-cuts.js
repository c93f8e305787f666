// Runs in the virtual machine. `start N` returns at the moment for cut N, and `check N IDS…` runs after the next boot.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToEngine } from './engine.js';

/** @typedef {{ id: number, kind: string, queue: string, state: string, reason: string | null }} Job */

const JOBS_EACH = 8;
const LINES = 5000;
const WHOLE = Array.from({ length: LINES }, (_, index) => `${index + 1}\n`).join('');
const WRITE = `sleep 0.5; seq ${LINES} >`;

const [action, cut, ...succeededIds] = process.argv.slice(2);
const name = `cut-${cut}`;
/** The batch writes beside its files, the schedule to a drive that it only needs, and the workflow in its folder. */
const FOLDERS = {
  batch: `/mnt/photos/${name}`,
  schedule: `/mnt/backup/${name}`,
  workflow: `/home/user/${name}`,
};
const QUEUES = Object.keys(FOLDERS).map((source) => `${source}-${name}`);
const FILES = Array.from({ length: JOBS_EACH }, (_, index) => `${FOLDERS.batch}/${index + 1}.txt`);
/** No job flushes this drive, so the file shows whether the cut lost anything. */
const CONTROL = `/mnt/untouched/${name}`;

const call = await connectToEngine();

/** @param {string} path */
const isWhole = (path) => existsSync(path) && readFileSync(path, 'utf8') === WHOLE;

/** @returns {Promise<Job[]>} */
async function listCommands() {
  /** @type {{ items: Job[] }} */
  const { items } = await call('jobs.list', { limit: 100 });
  return items.filter(({ kind, queue }) => kind === 'command' && QUEUES.includes(queue));
}

async function addWork() {
  const [batch, schedule, workflow] = QUEUES;
  for (const folder of Object.values(FOLDERS)) mkdirSync(folder);
  for (const file of FILES) writeFileSync(file, 'input\n');
  execFileSync('sync');
  // Paused, so that all three start together.
  for (const queue of QUEUES) {
    await call('queues.set', { name: queue, when: 'always', concurrency: 1 });
    await call('queues.pause', { name: queue });
  }

  await call('batches.start', {
    name,
    folder: FOLDERS.batch,
    globs: ['*.txt'],
    job: { queue: batch, command: `${WRITE} {}.out` },
  });

  const command = `${WRITE} ${FOLDERS.schedule}/$LULL_JOB_ID.out`;
  const job = { queue: schedule, cwd: '/home/user', needs: [`path:${FOLDERS.schedule}`], command };
  await call('schedules.add', { name, cron: '* * * * *', job });
  const [from, to] = [Date.now() - JOBS_EACH * 60_000, Date.now()].map((at) => new Date(at).toISOString());
  await call('schedules.backfill', { name, from, to });

  const steps = FILES.map(() => ({ run: `${WRITE} $LULL_JOB_ID.out`, queue: workflow }));
  await call('workflows.start', { text: JSON.stringify({ name, steps }), cwd: FOLDERS.workflow });
  for (const queue of QUEUES) await call('queues.resume', { name: queue });
}

/** Returns the ids of the jobs that have succeeded, once each source has some. */
async function start() {
  await addWork();
  const wanted = 1 + Math.floor(Math.random() * 3);
  for (;;) {
    await sleep(200 + Math.random() * 800);
    const jobs = await listCommands();
    const failed = jobs.find(({ state }) => state === 'failed');
    if (failed) throw new Error(`Job ${failed.id} failed before the cut: ${failed.reason}`);
    const succeeded = jobs.filter(({ state }) => state === 'succeeded');
    if (QUEUES.some((queue) => succeeded.filter((job) => job.queue === queue).length < wanted)) continue;
    writeFileSync(CONTROL, WHOLE);
    return succeeded.map(({ id }) => id);
  }
}

/** Lets the work run to its end, and returns the workflow's state. */
async function finishWork() {
  for (;;) {
    await sleep(2000);
    const [{ state }] = (await call('workflows.list', { limit: 1 })).items;
    if (state === 'running') continue;
    if ((await listCommands()).some((job) => job.state === 'pending' || job.state === 'running')) continue;
    await call('schedules.pause', { name });
    return state;
  }
}

async function check() {
  const lostWrites = !isWhole(CONTROL);
  const workflowState = await finishWork();
  const faults = workflowState === 'succeeded' ? [] : [`the workflow ended as ${workflowState}`];
  const jobs = await listCommands();
  let lost = 0;
  for (const { id, state } of jobs) {
    /** @type {{ subject: string | null, schedule: string | null, runs: { outcome: string }[] }} */
    const { subject, schedule, runs } = await call('jobs.get', { id });
    const result = subject ? `${subject}.out` : `${schedule ? FOLDERS.schedule : FOLDERS.workflow}/${id}.out`;
    if (state === 'succeeded' && !isWhole(result))
      faults.push(`job ${id} succeeded, but ${result} is not whole`);
    if (state === 'failed' || state === 'cancelled') faults.push(`job ${id} ended as ${state}`);
    if (succeededIds.includes(String(id)) && runs.length > 1)
      faults.push(`job ${id} ran again after its success`);
    lost += runs.filter(({ outcome }) => outcome === 'lost').length;
  }
  for (const id of succeededIds)
    if (!jobs.some((job) => job.id === Number(id))) faults.push(`job ${id} is gone`);
  const broken = FILES.filter((file) => !isWhole(`${file}.out`));
  if (broken.length > 0)
    faults.push(`the batch ended with ${broken.length} of ${FILES.length} results not whole`);
  return { faults, lost, lostWrites };
}

console.log(JSON.stringify(await (action === 'start' ? start() : check())));
process.exit();
