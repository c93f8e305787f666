import { SECOND, WEEK_STEP_MS, type IdleReading, type MachineState } from '../../contract/index.ts';
import { withTimeout, type Clock } from '../../timers/clock.ts';
import { whenAborted } from '../../timers/when-aborted.ts';
import type { EngineSensors } from '../sensors/sensors.ts';

/** Wayland reports no idle time, or does not answer, until it has been watched for over a second. */
const SECOND_READING_AFTER_MS = 2 * SECOND;

/** Processor use says nothing here: it is known only while it is sampled all the time. */
function toState({ source, locked, inhibitors, idleMs, awayMs = idleMs }: IdleReading): MachineState {
  if (locked) return 'idle';
  if (source !== 'input') return 'running';
  return !inhibitors?.length && awayMs >= WEEK_STEP_MS ? 'idle' : 'in-use';
}

/** How the machine was used in the last step. The idle time covers all of that, so nothing is read in between. */
export async function readUse(
  { desktop, idle }: EngineSensors,
  clock: Clock,
  stopping: AbortSignal,
): Promise<MachineState> {
  if (!desktop) return toState(idle());
  const read = async (): Promise<MachineState> => {
    await desktop.refresh();
    return desktop.hasSession ? toState(idle()) : 'running';
  };
  const use = await read();
  if (use === 'idle' || !desktop.hasSession) return use;
  const stopped = whenAborted(stopping);
  await withTimeout(clock, SECOND_READING_AFTER_MS, stopped.promise).finally(stopped.release);
  return stopping.aborted ? use : read();
}
