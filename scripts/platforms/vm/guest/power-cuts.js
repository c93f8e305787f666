// Runs in the virtual machine. `N IDS…` checks cut N - 1, before which those jobs had succeeded. Unless N is past the
// last cut, it then returns at the moment for cut N. One process does both, since an emulated Node starts slowly.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToEngine } from './engine.js';

/** @typedef {{ id: number, kind: string, queue: string, state: string, reason: string | null }} Job */

const JOBS_EACH = 4;
const BYTES = 24_000;
const WHOLE = '0'.repeat(BYTES);
const WRITE = `printf %0${BYTES}d 0 >`;
const HOUR_MS = 3_600_000;

const [cut = 0, lastCut = 0, ...succeededIds] = process.argv.slice(2).map(Number);

/** @param {number} number */
function workOf(number) {
  const name = `cut-${number}`;
  // The batch writes beside its files, the schedule to a drive that it only needs, and the workflow in its folder.
  const folders = {
    batch: `/mnt/photos/${name}`,
    schedule: `/mnt/backup/${name}`,
    workflow: `/home/user/${name}`,
  };
  return {
    name,
    folders,
    queues: Object.keys(folders).map((source) => `${source}-${name}`),
    files: Array.from({ length: JOBS_EACH }, (_, index) => `${folders.batch}/${index + 1}.txt`),
    // No job flushes this drive, so the file shows whether the cut lost anything.
    control: `/mnt/untouched/${name}`,
  };
}

/** @typedef {ReturnType<typeof workOf>} Work */

const call = await connectToEngine();

/** @param {string} path */
const isWhole = (path) => existsSync(path) && readFileSync(path, 'utf8') === WHOLE;

/**
 * @param {string[]} queues
 * @returns {Promise<Job[]>}
 */
async function listCommands(queues) {
  /** @type {{ items: Job[] }} */
  const { items } = await call('jobs.list', { limit: 5 * JOBS_EACH });
  return items.filter(({ kind, queue }) => kind === 'command' && queues.includes(queue));
}

/** @param {Work} work */
async function addWork({ name, folders, queues, files }) {
  const [batch, schedule, workflow] = queues;
  for (const folder of Object.values(folders)) mkdirSync(folder);
  for (const file of files) writeFileSync(file, 'input\n');
  execFileSync('sync');
  // Paused, so that all three start together.
  for (const queue of queues) {
    await call('queues.set', { name: queue, when: 'always', concurrency: 1 });
    await call('queues.pause', { name: queue });
  }

  await call('batches.start', {
    name,
    folder: folders.batch,
    globs: ['*.txt'],
    job: { queue: batch, command: `${WRITE} {}.out` },
  });

  const command = `${WRITE} ${folders.schedule}/$LULL_JOB_ID.out`;
  const job = { queue: schedule, cwd: '/home/user', needs: [`path:${folders.schedule}`], command };
  await call('schedules.add', { name, cron: '0 * * * *', job });
  const [from, to] = [Date.now() - JOBS_EACH * HOUR_MS, Date.now()].map((at) => new Date(at).toISOString());
  await call('schedules.backfill', { name, from, to });

  const steps = files.map(() => ({ run: `${WRITE} $LULL_JOB_ID.out`, queue: workflow }));
  await call('workflows.start', { text: JSON.stringify({ name, steps }), cwd: folders.workflow });
  for (const queue of queues) await call('queues.resume', { name: queue });
}

/**
 * Returns the ids of the jobs that have succeeded, once each source has some.
 *
 * @param {Work} work
 */
async function start(work) {
  const { queues, control } = work;
  await addWork(work);
  const wanted = 1 + Math.floor(Math.random() * 2);
  for (;;) {
    await sleep(200 + Math.random() * 800);
    const jobs = await listCommands(queues);
    const failed = jobs.find(({ state }) => state === 'failed');
    if (failed) throw new Error(`Job ${failed.id} failed before the cut: ${failed.reason}`);
    const succeeded = jobs.filter(({ state }) => state === 'succeeded');
    if (queues.some((queue) => succeeded.filter((job) => job.queue === queue).length < wanted)) continue;
    writeFileSync(control, WHOLE);
    return succeeded.map(({ id }) => id);
  }
}

/**
 * Lets the work run to its end, and returns the workflow's state.
 *
 * @param {Work} work
 */
async function finishWork({ name, queues }) {
  for (;;) {
    await sleep(2000);
    const [{ state }] = (await call('workflows.list', { limit: 1 })).items;
    if (state === 'running') continue;
    if ((await listCommands(queues)).some((job) => job.state === 'pending' || job.state === 'running'))
      continue;
    await call('schedules.pause', { name });
    return state;
  }
}

/** @param {Work} work */
async function check(work) {
  const { folders, queues, files, control } = work;
  const lostWrites = !isWhole(control);
  const workflowState = await finishWork(work);
  const faults = workflowState === 'succeeded' ? [] : [`the workflow ended as ${workflowState}`];
  const jobs = await listCommands(queues);
  let lost = 0;
  for (const { id, state } of jobs) {
    /** @type {{ subject: string | null, schedule: string | null, runs: { outcome: string }[] }} */
    const { subject, schedule, runs } = await call('jobs.get', { id });
    const result = subject ? `${subject}.out` : `${schedule ? folders.schedule : folders.workflow}/${id}.out`;
    if (state === 'succeeded' && !isWhole(result))
      faults.push(`job ${id} succeeded, but ${result} is not whole`);
    if (state === 'failed' || state === 'cancelled') faults.push(`job ${id} ended as ${state}`);
    if (succeededIds.includes(id) && runs.length > 1) faults.push(`job ${id} ran again after its success`);
    lost += runs.filter(({ outcome }) => outcome === 'lost').length;
  }
  for (const id of succeededIds) if (!jobs.some((job) => job.id === id)) faults.push(`job ${id} is gone`);
  const broken = files.filter((file) => !isWhole(`${file}.out`));
  if (broken.length > 0)
    faults.push(`the batch ended with ${broken.length} of ${files.length} results not whole`);
  return { faults, lost, lostWrites };
}

const report = cut > 1 ? await check(workOf(cut - 1)) : null;
const succeeded = cut <= lastCut ? await start(workOf(cut)) : [];
console.log(JSON.stringify({ report, succeeded }));
process.exit();
