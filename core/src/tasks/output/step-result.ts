import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { formatBytes, LIMITS } from '../../contract/index.ts';
import type { Ending } from '../../queue/outcome.ts';

export const MAX_RESULT_BYTES = LIMITS.resultLength;
export const A_RESULT = `text of at most ${formatBytes(MAX_RESULT_BYTES)}`;

/** Text that is JSON stays as it is. Other text becomes a string, without its last line end. */
export function toResult(text: string): string | undefined {
  if (text === '') return undefined;
  try {
    // Trimming also removes a byte-order mark.
    JSON.parse(text.trim());
    return text.trim();
  } catch {
    return JSON.stringify(text.replace(/\r?\n$/, ''));
  }
}

/** Adds the content of a step's `LULL_OUTPUT` file. A result that cannot be kept fails the step, as later ones rely on it. */
export function withResultFile<Carry>(ending: Ending<Carry>, path: string): Ending<Carry> {
  if (ending.type !== 'done') return ending;
  const failed = { ...ending, type: 'abandon', cause: { code: 'step-result' } } as const;
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return ending;
    const bytes = found.size <= MAX_RESULT_BYTES && readFileSync(path);
    if (bytes && isUtf8(bytes)) return { ...ending, result: toResult(bytes.toString()) };
    const reason = `Its LULL_OUTPUT file is not ${A_RESULT}. Write the data to a file, and its path to LULL_OUTPUT`;
    return { ...failed, reason };
  } catch {
    return { ...failed, reason: 'Its LULL_OUTPUT file could not be read' };
  }
}
