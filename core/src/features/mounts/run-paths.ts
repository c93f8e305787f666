import { tryOr, type CommandPayload } from '../../contract/index.ts';
import { isMountHung, listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { mountThatCanHang } from '../../platform/user-files/user-files.ts';
import type { Claim } from '../../queue/claim/claims.ts';
import type { Wait } from '../../queue/context.ts';
import { decodeGate } from '../../queue/gate.ts';
import { waitForMount } from '../../queue/store/gates.ts';
import type { JobTemplate } from '../../queue/job-template.ts';
import { findResultPath } from '../../tasks/staging/result-path.ts';

/** The paths that a job is known to use. What its command opens besides is not known. */
export function pathsOfJob({
  kind,
  payload,
  needs,
}: Pick<JobTemplate, 'kind' | 'payload' | 'needs'>): string[] {
  const job = tryOr<Partial<CommandPayload>, object>(
    () => (kind === 'command' ? { ...JSON.parse(payload) } : {}),
    {},
  ) as Partial<CommandPayload>;
  const needed = needs.map((need) => (need.type === 'path' ? need.path : undefined));
  return [job.cwd, job.file?.path, findResultPath(job), ...needed].filter((path) => typeof path === 'string');
}

export function pathsOfRun(claim: Claim): string[] {
  return pathsOfJob({ ...claim, needs: decodeGate(claim.gate).needs ?? [] });
}

/** Null unless a path of the running job is on a mount that does not answer. */
export function whyRunIsStuck(claim: Claim): Wait | null {
  if (listHungMounts().length === 0) return null;
  const mount = pathsOfRun(claim)
    .map(mountThatCanHang)
    .find((each) => each !== null && isMountHung(each));
  return mount ? waitForMount(mount) : null;
}
