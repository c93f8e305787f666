import { randomUUID } from 'node:crypto';
import { HOOK_TIMEOUT_MS, type CommandPayload, type HookName } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { folderPath } from '../../readers/paths.ts';
import { planLaunch, type LaunchSources } from '../command/launch.ts';
import type { HookLaunch } from '../keeper-client/protocol.ts';
import { findResultPath } from '../staging/result-path.ts';

const SHARED = [
  'cwd',
  'path',
  'file',
  'line',
  'colsep',
  'out',
  'env',
  'envFile',
  'shell',
  'pipefail',
  'errexit',
  'killAfterMs',
  'hookTimeoutMs',
] as const;

/** What a hook takes from its job. It has none of the job's limits, input or exit codes. */
export type HookSetting = { [Field in (typeof SHARED)[number]]?: CommandPayload[Field] | undefined };

export function hookSettingOf(payload: HookSetting): HookSetting {
  return Object.fromEntries(SHARED.map((field) => [field, payload[field]]));
}

export function planHookLaunch(
  name: HookName,
  line: string,
  job: HookSetting,
  sources: Omit<LaunchSources, 'own'> & { own: Variables },
): HookLaunch {
  const { cwd, hookTimeoutMs: timeoutMs = HOOK_TIMEOUT_MS, ...rest } = hookSettingOf(job);
  const { LULL_OUT: staged, ...ofRun } = sources.own;
  const result = findResultPath(job);
  // In any other hook, an `rm {out}` that is meant for half a file would remove the earlier result.
  const out = name === 'check' ? staged : name === 'on-success' && result;
  // With the run's own marker, a cancel would also end what `before` has left running for `finally` to undo.
  const own = {
    ...ofRun,
    ...(out && { LULL_OUT: out }),
    ...(result && { LULL_OUT_FINAL: result }),
    LULL_RUN: randomUUID(),
    LULL_HOOK: name,
  };
  const launch = planLaunch({ ...rest, command: line, cwd: folderPath(cwd), timeoutMs }, { ...sources, own });
  return { ...launch, stampFile: undefined, hook: { name } };
}
