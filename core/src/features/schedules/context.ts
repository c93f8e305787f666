import type { MissedRange } from '../../contract/index.ts';
import type { Machine } from '../../platform/machine.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { Presence } from '../presence/presence.ts';

export interface ScheduleContext extends QueueContext {
  machine: Machine;
  presence: Presence;
  /** An occurrence this late is still on time. */
  graceMs: number;
  /** Told after the commit. Occurrences that lengthen a range come with that range's id. */
  onMissed: (range: MissedRange) => void;
}
