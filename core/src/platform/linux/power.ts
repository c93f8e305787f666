import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryOr, type Power } from '../../contract/index.ts';
import { readKernelFile } from './kernel-file.ts';

const read = (supply: string, name: string): string => readKernelFile(join(supply, name)).trim();

/** Finds the power supplies by type, as their names vary. A machine with no battery of its own is on mains. */
export function readPower(root = '/sys/class/power_supply'): Power {
  // A mouse's battery has the scope Device.
  const supplies = tryOr(() => readdirSync(root), [])
    .map((name) => join(root, name))
    .filter((supply) => read(supply, 'scope') !== 'Device');
  const batteries = supplies.filter(
    (supply) => /^(Battery|UPS)$/.test(read(supply, 'type')) && read(supply, 'present') !== '0',
  );
  const chargers = supplies.filter((supply) => /^(Mains|USB|Wireless)/.test(read(supply, 'type')));
  if (batteries.length === 0 || chargers.some((charger) => /^[12]$/.test(read(charger, 'online'))))
    return 'mains';
  const discharging = batteries.some((battery) => read(battery, 'status') === 'Discharging');
  return discharging || chargers.some((charger) => read(charger, 'type') === 'Mains') ? 'battery' : 'mains';
}
