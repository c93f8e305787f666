import type { MissedRange } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { Presence } from '../presence/presence.ts';

/** What schedules need to know of the machine, as it is now. */
export interface Machine {
  zone: () => string;
  boot: () => { id: string; at: number };
  isCurrentBoot: (id: string) => boolean;
}

export interface ScheduleContext extends QueueContext {
  machine: Machine;
  presence: Presence;
  /** An occurrence this late is still on time. */
  graceMs: number;
  /** Told after the commit. Occurrences that lengthen a range come with that range's id. */
  onMissed: (range: MissedRange) => void;
}
