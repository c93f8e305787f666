import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openCatalog } from '../core/dist/catalog/open.js';
import type { Call } from '../core/dist/contract/index.js';
import { OutputWriter } from '../core/dist/tasks/output/output-writer.js';
import { RunFiles } from '../core/dist/tasks/output/run-files.js';
import { expect, test } from '../e2e/support/app.ts';
import { connectToEngine } from './engine-client.ts';
import { checkTarget, interleave, report } from './figures.ts';
import { fillCatalog } from './large-catalog.ts';
import { watchStalls } from './process-metrics.ts';

const RUNS = 10_000;
const RUNS_WITH_ERROR = 100;
const ERROR = 'rsync: opendir "/home/ada/private" failed: Permission denied (13)\n';

function logOf(bytes: number, isColoured: boolean): string {
  const level = isColoured ? '\x1b[32minfo\x1b[0m' : 'info';
  let text = '';
  for (let file = 0; text.length < bytes; file += 1)
    text += `2027-03-02T03:00:00Z ${level} copied Photos/2026/IMG_${file}.jpg, ${file % 977} kB\n`;
  return text;
}

/** Half of the 500 MB is in 50 runs of 5 MB. A fifth of the runs have colours on every line. */
function writeOutputs(home: string): string {
  const catalog = openCatalog(home);
  const files = new RunFiles(join(home, 'runs', catalog.id()));
  catalog.close();
  const logs = [25_000, 5_000_000].map((bytes) => [logOf(bytes, false), logOf(bytes, true)]);
  for (let runId = 1; runId <= RUNS; runId += 1) {
    const writer = new OutputWriter(files, runId, []);
    writer.write(Buffer.from(logs[Number(runId <= 50)]?.[Number(runId % 5 === 0)] ?? ''));
    if (runId % (RUNS / RUNS_WITH_ERROR) === 0) writer.write(Buffer.from(ERROR));
    writer.close();
  }
  return files.output;
}

async function countLines(call: Call, text: string): Promise<number> {
  let count = 0;
  for (let cursor: string | null | undefined; cursor !== null;) {
    const { items, next } = await call('output.search', { text, perRun: 5, limit: 200, cursor });
    for (const { lines, moreLines } of items) count += lines.length + moreLines;
    cursor = next;
  }
  return count;
}

async function timeCount(count: () => Promise<number>): Promise<number> {
  const before = performance.now();
  expect(await count()).toBe(RUNS_WITH_ERROR);
  return performance.now() - before;
}

test('searching 500 MB of output', async ({ sandbox, launch }) => {
  await fillCatalog(sandbox.home, RUNS);
  const folder = writeOutputs(sandbox.home);
  execFileSync('sync');
  const { electron, page } = await launch('Search');
  await expect(page.getByRole('contentinfo')).toContainText('engine running');
  const call = await connectToEngine(sandbox);
  const grepLines = async (): Promise<number> =>
    (await promisify(execFile)('grep', ['-rinF', 'permission denied', folder])).stdout.split('\n').length - 1;

  const longestStall = await watchStalls(electron);
  const { Lull, grep } = await interleave('ms', 3, {
    Lull: () => timeCount(() => countLines(call, 'permission denied')),
    grep: () => timeCount(grepLines),
  });
  report({ 'Lull ÷ grep -ri': Lull / grep });
  checkTarget('longest stall, ms', await longestStall(), { atMost: 50 });

  const stallOnEveryLine = await watchStalls(electron);
  report({ 'lines with a text that is on every line': await countLines(call, 'copied') });
  checkTarget('longest stall with that text, ms', await stallOnEveryLine(), { atMost: 50 });
});
