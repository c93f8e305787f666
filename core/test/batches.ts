import { startHosted, type Hosted } from './hosted.ts';
import type { BatchSpec } from '../src/contract/index.ts';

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
