import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryOr, type Power } from '../../contract/index.ts';
import { readKernelFile } from './kernel-file.ts';

export const POWER_SUPPLIES = '/sys/class/power_supply';

const read = (supply: string, name: string): string => readKernelFile(join(supply, name)).trim();
const readNumber = (supply: string, name: string): number => Number(read(supply, name) || NaN);

/** Finds the power supplies by type, as their names vary. */
function listSupplies(root: string): { batteries: string[]; chargers: string[] } {
  // A mouse's battery has the scope Device.
  const supplies = tryOr(() => readdirSync(root), [])
    .map((name) => join(root, name))
    .filter((supply) => read(supply, 'scope') !== 'Device');
  return {
    batteries: supplies.filter(
      (supply) => /^(Battery|UPS)$/.test(read(supply, 'type')) && read(supply, 'present') !== '0',
    ),
    chargers: supplies.filter((supply) => /^(Mains|USB|Wireless)/.test(read(supply, 'type'))),
  };
}

/** A machine with no battery of its own is on mains. */
export function readPower(root = POWER_SUPPLIES): Power {
  const { batteries, chargers } = listSupplies(root);
  if (batteries.length === 0 || chargers.some((charger) => /^[12]$/.test(read(charger, 'online'))))
    return 'mains';
  const discharging = batteries.some((battery) => read(battery, 'status') === 'Discharging');
  return discharging || chargers.some((charger) => read(charger, 'type') === 'Mains') ? 'battery' : 'mains';
}

/** The charge of all batteries together, each counted by its size where they all give that in one unit. */
export function readCharge(root = POWER_SUPPLIES): number | null {
  const { batteries } = listSupplies(root);
  const unit = ['energy', 'charge'].find((name) =>
    batteries.every((each) => readNumber(each, `${name}_full`) > 0),
  );
  let [held, size] = [0, 0];
  for (const battery of batteries) {
    const weight = unit ? readNumber(battery, `${unit}_full`) : 1;
    const percent = read(battery, 'capacity')
      ? readNumber(battery, 'capacity')
      : (100 * readNumber(battery, `${unit}_now`)) / weight;
    [held, size] = [held + percent * weight, size + weight];
  }
  return held / size >= 0 ? Math.min(100, Math.floor(held / size)) : null;
}
