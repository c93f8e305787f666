import { readFileSync, statSync } from 'node:fs';
import type { Ending } from '../queue/outcome.ts';

export const MAX_RESULT_BYTES = 1_000_000;

/** Text that is JSON stays as it is. Other text becomes a string, without its last line end. */
export function toResult(text: string): string | undefined {
  if (text === '') return undefined;
  try {
    JSON.parse(text);
    return text.trim();
  } catch {
    return JSON.stringify(text.replace(/\r?\n$/, ''));
  }
}

/** Adds the content of a step's `LULL_OUTPUT` file. A result that cannot be kept fails the step, as later ones rely on it. */
export function withResultFile<Carry>(ending: Ending<Carry>, path: string): Ending<Carry> {
  if (ending.type !== 'done') return ending;
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return ending;
    if (found.size <= MAX_RESULT_BYTES) return { ...ending, result: toResult(readFileSync(path, 'utf8')) };
    return {
      ...ending,
      type: 'abandon',
      reason:
        'Its LULL_OUTPUT file is larger than 1 MB. Write the data to a file, and its path to LULL_OUTPUT',
    };
  } catch {
    return { ...ending, type: 'abandon', reason: 'Its LULL_OUTPUT file could not be read' };
  }
}
