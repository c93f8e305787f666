import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import { parsePosixRule, type OffsetAt } from './posix-rule.ts';

const HEADER_BYTES = 44;

const zoneFile = (name: string): string => join(process.env.TZDIR || '/usr/share/zoneinfo', name);

function readCounts(
  file: Buffer,
  header: number,
): Record<'leaps' | 'changes' | 'types' | 'otherBytes', number> {
  const count = (index: number): number => file.readUInt32BE(header + 20 + 4 * index);
  return { leaps: count(2), changes: count(3), types: count(4), otherBytes: count(0) + count(1) + count(5) };
}

/** The format is TZif, of RFC 9636: a block with 32-bit times, the same with 64-bit times, and a rule for later years. */
function parseZoneFile(file: Buffer): OffsetAt | null {
  if (!/^TZif[2-9]/.test(file.toString('latin1', 0, 5))) return null;
  const old = readCounts(file, 0);
  const header = HEADER_BYTES + 5 * old.changes + 6 * old.types + 8 * old.leaps + old.otherBytes;
  const { changes } = readCounts(file, header);
  const times = header + HEADER_BYTES;
  const offsetOfType = (type: number): number => file.readInt32BE(times + 9 * changes + 6 * type);
  const table = Array.from({ length: changes }, (_, index) => ({
    from: Number(file.readBigInt64BE(times + 8 * index)),
    offset: offsetOfType(file.readUInt8(times + 8 * changes + index)),
  }));
  const first = offsetOfType(0);
  const later = parsePosixRule(file.toString('latin1').split('\n').at(-2) ?? '');
  if (!later) return null;
  return (second) =>
    second >= (table.at(-1)?.from ?? -Infinity)
      ? later(second)
      : (table.findLast(({ from }) => from <= second)?.offset ?? first);
}

/**
 * A zone's offsets as `date` and cron have them. The system's rules are updated apart from those built into Node and
 * Electron. Null if the system has no file for the zone, as on Windows.
 */
export function readSystemZone(name: string): OffsetAt | null {
  return tryOr(() => parseZoneFile(readFileSync(zoneFile(name))), null);
}

/** Changes when the system's rules are updated, which replaces every file. */
export function stampSystemZones(): string {
  const found = tryOr(() => statSync(zoneFile('UTC')), null);
  return found ? `${found.ino} ${found.mtimeMs}` : '';
}
