import { expect } from 'vitest';
import { startHosted, type Hosted } from './hosted.ts';
import { until } from './sandbox.ts';
import type { Batch, BatchSpec } from '../src/contract/index.ts';

export const LOG = 'echo {rel} >> ../log';

export const specOf = ({ sandbox }: Hosted, command: string, more: Partial<BatchSpec> = {}): BatchSpec => ({
  folder: sandbox.path('in'),
  ...more,
  job: { command, ...more.job },
});

export async function withFiles(...names: string[]): Promise<Hosted> {
  const hosted = await startHosted();
  for (const name of names) hosted.sandbox.write(`in/${name}`, 'x');
  return hosted;
}

export const ranIn = ({ sandbox }: Hosted): string[] =>
  sandbox.read('log').split('\n').filter(Boolean).sort();

/** The batch, once it has read its folder and none of its jobs is unfinished. */
export async function ended({ call }: Hosted, name = 'in'): Promise<Batch> {
  await expect.poll(async () => (await call('batches.get', { name })).state).toBe('finished');
  return call('batches.get', { name });
}

export async function runBatch(hosted: Hosted, command: string, more?: Partial<BatchSpec>): Promise<Batch> {
  return ended(hosted, (await hosted.call('batches.start', specOf(hosted, command, more))).name);
}

/** Starts batch "in" with its first `done` files done, and the rest waiting because it is paused. */
export async function pauseAfter(hosted: Hosted, done: number, command: string): Promise<Batch> {
  const { call, sandbox } = hosted;
  await call('queues.set', { name: 'default', concurrency: 1 });
  const gate = `if [ "$(wc -l < ../log)" -eq ${done} ]; then ${until('../go')}; fi`;
  await call('batches.start', specOf(hosted, `${command}; ${gate}`, { name: 'in' }));
  await expect.poll(() => ranIn(hosted)).toHaveLength(done);
  await call('batches.pause', { name: 'in' });
  sandbox.write('go');
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ done });
  return call('batches.get', { name: 'in' });
}
