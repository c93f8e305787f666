import type { Sensors } from '../../contract/index.ts';
import { sampleCpu, watchCpu } from '../../platform/cpu-quiet.ts';
import { inhibitSleep } from '../../platform/keep-awake.ts';
import { readPower } from '../../platform/power.ts';
import type { Clock } from '../../timers/clock.ts';
import type { FolderOwner } from '../feature.ts';

/** Fills in the sensors that a desktop app has not given. `keeperPids` count as Lull's own use of the CPU. */
export function completeSensors({ sensors }: FolderOwner, clock: Clock, keeperPids: () => number[]): Sensors {
  return {
    idle: watchCpu(clock.now, () => sampleCpu([process.pid, ...keeperPids()])),
    power: () => readPower(),
    keepAwake: inhibitSleep,
    ...sensors,
  };
}
