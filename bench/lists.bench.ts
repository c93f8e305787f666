import { once } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../core/test/sandbox.ts';
import { expect, test } from '../e2e/support/app.ts';
import { connectToEngine } from './engine-client.ts';
import { checkTarget, median, report } from './figures.ts';
import { peakMb } from './process-metrics.ts';

const SIZES = [10_000, 100_000, 300_000];
const ROUNDS = 3;
// Node lets garbage pile up the longer it is busy, which says nothing of what Lull keeps. Under these limits it cannot,
// and a process that held the list would end.
const SMALL_HEAP = '--max-semi-space-size=1 --max-old-space-size=48';

function* addresses(count: number): Generator<string> {
  for (let from = 0; from < count; from += 1000)
    yield Array.from(
      { length: 1000 },
      (_, index) => `https://example.com/archive/item-${from + index}.html\n`,
    ).join('');
}

async function takeIn(count: number, hasEngine: boolean, heap: string): Promise<Record<string, number>> {
  const sandbox = new Sandbox();
  sandbox.env.NODE_OPTIONS = heap;
  try {
    await sandbox.lull('queue', 'pause', 'default');
    const engine = hasEngine ? await sandbox.serve() : null;
    const call = engine && (await connectToEngine(sandbox));
    const beganAt = performance.now();
    const each = sandbox.spawn('each', '--from', '-', '--', 'echo', '{}');
    Readable.from(addresses(count)).pipe(each.stdin);
    const exit = once(each, 'exit');
    let [cliMb, slowestMs] = [0, 0];
    while (each.exitCode === null && each.signalCode === null) {
      // The mark is gone once the process has ended.
      cliMb = peakMb(each.pid ?? 0) || cliMb;
      const askedAt = performance.now();
      await call?.('queues.list', {});
      slowestMs = Math.max(slowestMs, performance.now() - askedAt);
      await sleep(20);
    }
    expect(await exit).toEqual([0, null]);
    const seconds = (performance.now() - beganAt) / 1000;
    const ofEngine = engine && {
      "the engine's peak, MB": peakMb(engine.pid ?? 0),
      'its slowest answer, ms': slowestMs,
    };
    expect((await sandbox.json('batch', 'show', 'list')).total).toBe(count);
    return { seconds, "the CLI's peak, MB": cliMb, ...ofEngine };
  } finally {
    sandbox.remove();
  }
}

for (const [hasEngine, heap] of [
  [true, ''],
  [false, ''],
  [true, SMALL_HEAP],
  [false, SMALL_HEAP],
] as const)
  test(`a list from a pipe, with ${hasEngine ? 'an' : 'no'} engine${heap && ', in a small heap'}`, async () => {
    const rounds = SIZES.map((): Record<string, number>[] => []);
    for (let round = 0; round < ROUNDS; round += 1)
      for (const [index, size] of SIZES.entries()) rounds[index]?.push(await takeIn(size, hasEngine, heap));
    for (const figure of Object.keys(rounds[0]?.[0] ?? {})) {
      const medians = rounds.map((taken) => median(taken.map((figures) => figures[figure] ?? NaN)));
      report(
        Object.fromEntries(SIZES.map((size, index) => [`${size} lines, ${figure}`, medians[index] ?? NaN])),
      );
      const [small = NaN, large = NaN] = medians;
      if (figure.endsWith('MB'))
        checkTarget(`${figure} for ten times the lines`, large / small, { atMost: 1.5 });
    }
  });
