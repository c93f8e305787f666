import type { Batch } from '../../contract/index.ts';
import { printNote } from './printing.ts';

/** Follows the list of what was left out, whose words name no flag. */
export function noteOverwrite({ inTheWay }: Pick<Batch, 'inTheWay'>): void {
  if (inTheWay === 0) return;
  printNote(
    'A batch replaces only the results that it knows as its own: not those of another or a removed batch, nor those that are newer than a restored catalog. To replace the files that are in the way, add --overwrite to lull each.',
  );
}

/** A script must not go on as if a refused file had been taken. */
export function failIfRefused({ refused }: Pick<Batch, 'refused'>): void {
  if (refused > 0) process.exitCode = 1;
}
