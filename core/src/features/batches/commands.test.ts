import { expect, test } from 'vitest';
import type { BatchSpec, JobSpec } from '../../contract/index.ts';
import { commandOf } from './commands.ts';

const commandWith = (options: JobSpec): string =>
  commandOf({ folder: '/photos', job: { command: 'convert {} - | gzip', ...options } } as BatchSpec);

test('files that were done without pipefail or errexit count as done with another command', () => {
  const commands = [{}, { pipefail: true }, { errexit: true }].map(commandWith);
  expect(new Set(commands).size).toBe(3);
  expect(commandWith({ pipefail: false, timeoutMs: 1000 })).toBe(commandWith({}));
});
