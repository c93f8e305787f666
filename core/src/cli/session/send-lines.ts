import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { plural, type ListLine } from '../../contract/index.ts';
import { ProgressLine } from '../output/progress-line.ts';
import type { Session } from './session.ts';

/** Holds a list in a file that has no name, and so goes with this process however that ends. */
class Spool {
  readonly #descriptor: number;
  readonly #lengths: number[] = [];

  constructor() {
    const path = join(tmpdir(), `lull-list-${randomUUID()}`);
    this.#descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  add(piece: ListLine[]): void {
    const bytes = Buffer.from(JSON.stringify(piece));
    writeFileSync(this.#descriptor, bytes);
    this.#lengths.push(bytes.length);
  }

  *pieces(): Generator<ListLine[]> {
    let position = 0;
    for (const length of this.#lengths) {
      const bytes = Buffer.allocUnsafe(length);
      position += readSync(this.#descriptor, bytes, 0, length, position);
      yield JSON.parse(bytes.toString()) as ListLine[];
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Puts off the first signal that would end this process until `work` has cleaned up. */
async function holdingSignals<Result>(work: (stop: AbortSignal) => Promise<Result>): Promise<Result> {
  const stop = new AbortController();
  const release = (): void => SIGNALS.forEach((name) => process.off(name, onSignal));
  function onSignal(name: NodeJS.Signals): void {
    release();
    stop.abort(name);
  }
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(stop.signal);
  } finally {
    release();
    if (stop.signal.aborted) process.kill(process.pid, stop.signal.reason as NodeJS.Signals);
  }
}

/**
 * Reads a list to its end, and only then sends it, so that the engine never hears of one that is refused or cut short.
 * Unless `use` gives it to a batch, it is discarded. `use` must not do so once `stop` is aborted.
 */
export async function withSentLines<Result>(
  session: Session,
  pieces: AsyncIterable<ListLine[]>,
  use: (sent: number, stop: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const spool = new Spool();
  const progress = new ProgressLine();
  try {
    for await (const piece of pieces) {
      spool.add(piece);
      progress.show(`Reading: ${plural(piece.at(-1)?.number ?? 0, 'line')}`);
    }
    return await holdingSignals(async (stop) => {
      const { sent } = await session.call('batches.sendLines', { lines: [] });
      try {
        for (const lines of spool.pieces()) {
          await session.call('batches.sendLines', { sent, lines });
          // With no engine a call never waits, and a signal is heard only between turns.
          await nextTurn();
          stop.throwIfAborted();
        }
        progress.end();
        return await use(sent, stop);
      } finally {
        // If this fails too, the engine drops the list by itself.
        await session.call('batches.discardLines', { sent }).catch(() => {});
      }
    });
  } finally {
    progress.end();
    spool.close();
  }
}
