import { plural } from '@lull/core/internal/contract';
import type { ConfigResult } from '@lull/core/internal/contract';

/** Calls the engine for one config. */
export type ApplyConfig = (options: { dryRun?: boolean; adopt?: boolean }) => Promise<ConfigResult>;

export const DIFFERENCE_CHANGED =
  'Nothing was applied, because the difference changed after you saw it. This is the new difference.';

/** If the file differs from things that are not its own, this is the difference of taking those over. */
export async function findDifference(apply: ApplyConfig): Promise<ConfigResult> {
  const plain = await apply({ dryRun: true });
  if (plain.conflicts.length === 0) return plain;
  return { ...(await apply({ dryRun: true, adopt: true })), conflicts: plain.conflicts };
}

const whatIsApproved = (result?: ConfigResult): string =>
  JSON.stringify([result?.changes, result?.conflicts]);

/** Applies the difference that the user has approved. If it is no longer that, or none was, it returns the present one. */
export async function applyIfApproved(apply: ApplyConfig, approved?: ConfigResult): Promise<ConfigResult> {
  const now = await findDifference(apply);
  // The file, or what it is compared with, may have changed while the difference was on screen.
  if (now.problems.length > 0 || whatIsApproved(now) !== whatIsApproved(approved)) return now;
  return apply({ adopt: now.conflicts.length > 0 });
}

export const describeApplying = ({ changes, conflicts }: ConfigResult): string =>
  `${conflicts.length > 0 ? 'Take over and apply' : 'Apply'} ${plural(changes.length, 'change')}`;
