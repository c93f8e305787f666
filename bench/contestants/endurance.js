// Runs a million jobs through one engine at its defaults, pruning as it goes, and prints its memory and disk use at intervals.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { defineTask, openEngine } from '@lull/core';

const MB = 2 ** 20;

const { home } = JSON.parse(process.argv[2]);
const task = defineTask({ kind: 'measured', payload: { parse: Number } });
const engine = openEngine({ home });
engine.setQueue('default', { concurrency: 16 });
engine.handle(task, () => {});
engine.timers.interval(1000, () => engine.prune());

const delays = monitorEventLoopDelay({ resolution: 5 });
delays.enable();
const marks = [];
for (let jobs = 1000; jobs <= 1_000_000; jobs += 1000) {
  engine.enqueueMany(task, Array(1000).keys());
  await nextTurn();
  const { completed } = await engine.drain();
  if (completed !== 1000) throw new Error(`${completed} of 1,000 jobs were completed`);
  if (jobs % 250_000 !== 0) continue;
  const bytes = readdirSync(home).reduce((sum, name) => sum + statSync(join(home, name)).size, 0);
  marks.push({ jobs, memoryMb: process.memoryUsage.rss() / MB, diskMb: bytes / MB });
}
await engine.close();
console.log(JSON.stringify({ marks, longestStallMs: delays.max / 1e6 }));
