// Takes one measurement of one queue in a process of its own, and prints it. The argument is JSON.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const BATCH = 1000;

const { contestant, measure, count, waiting = count, ...options } = JSON.parse(process.argv[2]);
const batchFrom = (first) => Array.from({ length: BATCH }, (_, index) => ({ index: first + index }));

async function perSecond(work) {
  const before = performance.now();
  await work();
  return (count * 1000) / (performance.now() - before);
}

async function fill(addMany, total) {
  for (let first = 0; first < total; first += BATCH) await addMany(batchFrom(first));
}

async function drain(queue) {
  // The jobs that cannot run are added first, so a claim that scanned would have to pass them all.
  if (waiting > count) {
    await fill(queue.addDelayed, waiting / 4);
    await fill(queue.addOfOtherKind, waiting / 4);
  }
  await fill(queue.addMany, waiting > count ? waiting / 2 : count);
  let handled = 0;
  const rate = await perSecond(() => queue.drain(count, () => void (handled += 1)));
  if (handled !== count) throw new Error(`${contestant} handled ${handled} of ${count} jobs`);
  return rate;
}

const MEASURES = {
  drain,
  single: (queue) =>
    perSecond(async () => {
      for (let index = 0; index < count; index += 1) await queue.add({ index });
    }),
  batch: (queue) => perSecond(() => fill(queue.addMany, count)),
  async latency(queue) {
    let started;
    const submit = await queue.listen(() => started.resolve(performance.now()));
    const timesMs = [];
    for (let index = 0; index < count; index += 1) {
      await sleep(20);
      started = Promise.withResolvers();
      const before = performance.now();
      await submit({ index });
      timesMs.push((await started.promise) - before);
    }
    return timesMs.sort((a, b) => a - b)[count >> 1];
  },
};

const folder = mkdtempSync(join(tmpdir(), 'lull-bench-'));
try {
  const { open } = await import(`./${contestant}.js`);
  const queue = await open({ folder, ...options });
  console.log(String(await MEASURES[measure](queue)));
  await queue.close();
} finally {
  rmSync(folder, { recursive: true });
}
// plainjob's worker would keep polling.
process.exit();
