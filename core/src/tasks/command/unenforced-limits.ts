import type { CommandPayload } from '../../contract/index.ts';
import type { Enforcement } from '../../platform/base/run-container.ts';
import { platform } from '../../platform/current.ts';

type Limits = Pick<CommandPayload, 'memoryBytes' | 'cpuPercent'>;

/** The limits of a job that nothing here can hold it to. Lull watches memory itself wherever it can measure it. */
export function unenforcedLimits(
  { memoryBytes, cpuPercent }: Limits,
  bySystem: Enforcement | undefined,
): (keyof Limits)[] {
  return [
    memoryBytes !== undefined && !bySystem?.memory && !platform.listUsage ? ('memoryBytes' as const) : [],
    cpuPercent !== undefined && !bySystem?.cpu ? ('cpuPercent' as const) : [],
  ].flat();
}

export const UNENFORCED_NOTES: Record<keyof Limits, string> = {
  memoryBytes: 'Its memory limit could not be enforced on this machine',
  cpuPercent: 'Its CPU limit could not be enforced on this machine',
};
