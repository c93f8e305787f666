import type { Sensors } from '../../contract/index.ts';
import { watchCpu } from '../../platform/cpu-quiet.ts';
import { platform } from '../../platform/current.ts';
import type { Clock } from '../../timers/clock.ts';
import type { FolderOwner } from '../feature.ts';

/** Adds defaults for the sensors that the desktop app did not supply. `keeperPids` count as Lull's own CPU use. */
export function completeSensors({ sensors }: FolderOwner, clock: Clock, keeperPids: () => number[]): Sensors {
  return {
    idle: watchCpu(clock.now, () => platform.sampleCpu([process.pid, ...keeperPids()])),
    power: () => platform.readPower(),
    keepAwake: platform.inhibitSleep,
    ...sensors,
  };
}
