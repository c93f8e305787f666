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

function* addresses(count: number): Generator<string> {
  for (let from = 0; from < count; from += 1000)
    yield Array.from(
      { length: 1000 },
      (_, index) => `https://example.com/archive/item-${from + index}.html\n`,
    ).join('');
}

async function takeIn(count: number, hasEngine: boolean): Promise<Record<string, number>> {
  const sandbox = new Sandbox();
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

for (const hasEngine of [true, false])
  test(`a list from a pipe, with ${hasEngine ? 'an' : 'no'} engine`, async () => {
    const rounds = SIZES.map((): Record<string, number>[] => []);
    for (let round = 0; round < ROUNDS; round += 1)
      for (const [index, size] of SIZES.entries()) rounds[index]?.push(await takeIn(size, hasEngine));
    for (const figure of Object.keys(rounds[0]?.[0] ?? {})) {
      const medians = rounds.map((taken) => median(taken.map((figures) => figures[figure] ?? NaN)));
      report(
        Object.fromEntries(SIZES.map((size, index) => [`${size} lines, ${figure}`, medians[index] ?? NaN])),
      );
      // Node's heap and SQLite's cache are still growing to their working size in the shortest list.
      const [, small = NaN, large = NaN] = medians;
      if (figure.endsWith('MB'))
        checkTarget(`${figure} for three times 100,000 lines`, large / small, { atMost: 1.2 });
    }
  });
