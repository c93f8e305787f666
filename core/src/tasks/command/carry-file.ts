import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { formatBytes, LIMITS } from '../../contract/index.ts';

/** The content of a command's `LULL_CARRY` file. */
export const commandCarry = z.union([z.string(), z.object({ base64: z.string() })]);
export type CommandCarry = z.infer<typeof commandCarry>;

export function writeCarryFile(path: string, carry: CommandCarry = ''): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof carry === 'string' ? carry : Buffer.from(carry.base64, 'base64'), {
    mode: 0o600,
  });
}

/** If the result has no `carry`, the job keeps its previous one. */
export function readCarryFile(path: string): { carry?: CommandCarry; warning?: string } {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return { carry: '' };
    if (found.size > LIMITS.carryFileBytes)
      return {
        warning: `Its LULL_CARRY file was larger than ${formatBytes(LIMITS.carryFileBytes)} and was not kept. Keep the data in another file`,
      };
    const bytes = readFileSync(path);
    return { carry: isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') } };
  } catch {
    return { warning: 'Its LULL_CARRY file could not be read' };
  }
}
