// Runs in the virtual machine. `STEP DONE` takes one step of ../media-cuts.js, and prints its report.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeMedia } from '../../../../core/test/media/media-folder.ts';
import { BATCHES, MediaWork } from '../../../../core/test/media/media-work.ts';
import { makeReferences } from '../../../../core/test/media/references.ts';
import { connectToEngine } from './engine.js';

const PLACE = {
  folder: '/mnt/photos/media',
  temporary: '/mnt/photos/temporary',
  scratch: '/home/user/scratch',
};
const REFERENCES = '/home/user/references.json';
// No job flushes this drive, so the file shows whether the cut lost anything.
const CONTROL = '/mnt/untouched/media';

const [step = '', encoded = ''] = process.argv.slice(2);
/** @type {(method: string, input: any) => Promise<any>} */
const call = step === 'inspect' ? () => Promise.reject(new Error('Lull is off.')) : await connectToEngine();

if (step === 'prepare') {
  for (const folder of Object.values(PLACE)) mkdirSync(folder);
  const files = makeMedia(PLACE.folder, PLACE.scratch, { pictures: 5, videos: 3, videoSeconds: 1 });
  const references = makeReferences(PLACE.folder, files, await call('batches.starters', {}), PLACE.scratch);
  writeFileSync(REFERENCES, JSON.stringify(references));
  for (const name of BATCHES) await call('queues.set', { name, when: 'always', concurrency: 1 });
  execFileSync('sync');
}

const work = new MediaWork({ ...PLACE, references: JSON.parse(readFileSync(REFERENCES, 'utf8')) }, call);

async function listDone() {
  const jobs = await work.listJobs();
  return jobs.filter(({ job }) => job?.state === 'succeeded').map(({ reference }) => reference.result);
}

/** @returns {Promise<number>} */
const countSuccesses = async () => (await call('jobs.count', {})).succeeded;

function listPartlyWritten() {
  return work.listTemporaryFiles().filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** A temporary folder can go while it is being read. */
function isWriting() {
  try {
    return listPartlyWritten().length > 0;
  } catch {
    return false;
  }
}

/** Returns just after a success, while another file is being written. */
async function convert() {
  if (
    (await call('batches.list', {})).items.every(
      (/** @type {{ name: string }} */ { name }) => name !== BATCHES[0],
    )
  )
    await work.startPasses();
  for (let successes = await countSuccesses(); ; await sleep(300)) {
    if (await work.isAtRest()) {
      // A job that three cuts have met has failed, and takes another pass.
      const again = (await work.auditAtRest()).length === 0;
      if (again) work.removeResults(() => Math.random() < 0.5);
      execFileSync('sync');
      await work.startPasses({ again });
    }
    const before = successes;
    successes = await countSuccesses();
    if (successes === before) continue;
    const done = await listDone();
    if (!isWriting()) continue;
    writeFileSync(CONTROL, 'written');
    return { done };
  }
}

/** Before Lull has started, and so before it could mend anything. */
function inspect() {
  work.look('after the cut');
  /** @type {string[]} */
  const done = JSON.parse(Buffer.from(encoded, 'base64').toString());
  for (const result of done)
    if (!work.hasResult(result)) work.faults.add(`${JSON.stringify(result)} had succeeded, and is gone`);
  const lostWrites = !existsSync(CONTROL) || readFileSync(CONTROL, 'utf8') === '';
  rmSync(CONTROL, { force: true });
  execFileSync('sync');
  return { temporary: listPartlyWritten().length, lostWrites };
}

async function finish() {
  const waitForRest = async () => {
    while (!(await work.isAtRest())) await sleep(2000);
    return work.auditAtRest();
  };
  let undone = await waitForRest();
  if (undone.length > 0) undone = await work.startPasses().then(waitForRest);
  for (const each of undone) work.faults.add(each);
  const jobs = await work.listJobs();
  const count = (/** @type {string} */ state) => jobs.filter(({ job }) => job?.state === state).length;
  return { summary: `In the end ${count('succeeded')} files were done, and ${count('failed')} had failed.` };
}

/** @type {Record<string, () => Promise<object> | object>} */
const steps = { convert, inspect, finish };
const report = await steps[step]?.();
console.log(JSON.stringify({ ...report, faults: [...work.faults] }));
process.exit();
