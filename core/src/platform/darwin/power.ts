import type { Power } from '../../contract/index.ts';
import { readToolNow } from './tools.ts';

const MAX_AGE_MS = 5000;

interface PowerReading {
  power: Power;
  charge: number | null;
}

/** Parses `pmset -g batt`. Null if it says nothing of the power. */
export function parsePower(output: string): PowerReading | null {
  if (output.startsWith('No power source info')) return { power: 'mains', charge: null };
  const source = /^Now drawing from '(.+)'/m.exec(output)?.[1];
  if (!source) return null;
  const percent = (/^ -InternalBattery.*\t(\d+)%/m.exec(output) ?? /^ -.*\t(\d+)%/m.exec(output))?.[1];
  return { power: source === 'AC Power' ? 'mains' : 'battery', charge: percent ? Number(percent) : null };
}

let latest: (PowerReading & { at: number }) | undefined;

/** Cached, since a need is checked at each start. If `pmset` fails, work that needs the mains waits. */
export function readPowerAndCharge(): PowerReading {
  // The wall clock, unlike the monotonic one, runs on while the machine sleeps and is unplugged.
  const at = Date.now();
  if (latest && Math.abs(at - latest.at) < MAX_AGE_MS) return latest;
  const reading = parsePower(readToolNow('/usr/bin/pmset', ['-g', 'batt']));
  latest = { power: 'battery', charge: null, ...reading, at };
  return latest;
}
