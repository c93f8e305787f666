import { isList, type Batch, type BatchSpec } from '../../contract/index.ts';
import { printNote } from './printing.ts';

/** Follows the list of what was left out, whose words name no flag. */
export function noteOverwrite({ inTheWay }: Pick<Batch, 'inTheWay'>): void {
  if (inTheWay === 0) return;
  printNote(
    'A batch replaces only the results that it knows as its own: not those of another or a removed batch, nor those that are newer than a restored catalog. To replace the files that are in the way, add --overwrite to lull each.',
  );
}

type Refusals = Pick<Batch, 'refused' | 'problemCount'>;

/** The files or lines that fail a pass by getting no job. Every line that is left out does. */
export const countUnableToRun = ({ refused, problemCount }: Refusals, spec: BatchSpec): number =>
  isList(spec) ? problemCount : refused;

/** A script must not go on as if a refused file or line had been taken. */
export function failIfRefused(found: Refusals, spec: BatchSpec): void {
  if (countUnableToRun(found, spec) > 0) process.exitCode = 1;
}
