import { LullError } from '../base/errors.ts';
import { plural } from './numbers.ts';

const PREFIXES = 'KMGT';
const SIZE = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*(?:([KMGT])(i?B|i)?|B|bytes?)\s*$/i;

/** From the largest to the smallest. `typed` is what `parseBytes` reads, and `shown` what people read. */
const UNITS = [4, 3, 2, 1].flatMap((power) => {
  const prefix = PREFIXES.charAt(power - 1);
  return [
    { bytes: 1024 ** power, typed: prefix, shown: `${prefix}iB` },
    { bytes: 1000 ** power, typed: `${prefix}B`, shown: `${prefix.replace('K', 'k')}B` },
  ];
});

/** As in GNU's tools, 2G and 2GiB count in 1024s, and 2GB in 1000s. A bare number is refused: its unit is a guess. */
export function parseBytes(text: string): number {
  const [, number, prefix, suffix = ''] = SIZE.exec(text) ?? [];
  if (number === undefined)
    throw new LullError(
      'invalid',
      `"${text}" is not a size.`,
      'Give a number and a unit, such as 500M or 2G.',
    );
  const power = prefix ? PREFIXES.indexOf(prefix.toUpperCase()) + 1 : 0;
  const bytes = Math.round(Number(number) * (suffix.toUpperCase() === 'B' ? 1000 : 1024) ** power);
  if (bytes >= 1 && Number.isSafeInteger(bytes)) return bytes;
  const problem = bytes < 1 ? 'must be larger than zero' : `"${text}" is too large`;
  throw new LullError('invalid', `The size ${problem}.`, 'Give one such as 500M or 2G.');
}

/** The largest unit that gives the size exactly with at most two decimals. */
function inExactUnit(bytes: number): { number: number; typed: string; shown: string } | undefined {
  return UNITS.map((unit) => ({ ...unit, number: Number((bytes / unit.bytes).toFixed(2)) })).find(
    (unit) => unit.number >= 1 && Math.round(unit.number * unit.bytes) === bytes,
  );
}

/** A text from which `parseBytes` reads the same size, such as `2G`. */
export function exactBytes(bytes: number): string {
  const unit = inExactUnit(bytes);
  return unit ? `${unit.number}${unit.typed}` : `${bytes}B`;
}

/** A size that the user gave, in the unit that they gave it in, such as `2 GiB`. */
export function describeSize(bytes: number): string {
  const unit = inExactUnit(bytes);
  return unit ? `${unit.number} ${unit.shown}` : formatMemory(bytes);
}

/** A measured amount of memory, in the units that a limit such as 2G has. */
export function formatMemory(bytes: number): string {
  const unit = UNITS.find((each) => each.shown.includes('i') && bytes >= each.bytes);
  if (!unit) return plural(bytes, 'byte');
  const number = bytes / unit.bytes;
  return `${Number(number.toFixed(number < 10 ? 1 : 0))} ${unit.shown}`;
}
