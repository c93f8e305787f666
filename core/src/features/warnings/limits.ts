import { actionOf } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { unenforcedLimits } from '../../tasks/command/unenforced-limits.ts';
import type { MachineCheck } from './check.ts';

export const limitsThatCannotHold: MachineCheck = (spec, words) => {
  if (actionOf(spec) !== 'command' || (spec.memoryBytes ?? spec.cpuPercent) === undefined) return [];
  return unenforcedLimits(spec, platform.containers?.readEnforcement()).map(
    (field) =>
      `This machine cannot enforce ${words.name(field)}, so the job will run without that limit. It needs Windows, or Linux with a systemd user manager that may set it.`,
  );
};
