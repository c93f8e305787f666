import type { Catalog } from '../../catalog/catalog.ts';
import { codeOf, isNeedMet, messageOf, type Need, type Sensors } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { isPortOpen } from '../../platform/network.ts';
import { isPresent } from '../../platform/user-files/drives.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import { isMountPoint } from '../../tasks/mount-points.ts';
import { runCheck, type CheckParts } from './run-check.ts';

export interface Finding {
  met: boolean;
  /** Why the probe could not tell, as a sentence without its full stop. */
  problem?: string;
  /** The mount that did not answer the probe. */
  hungMount?: string;
}

const PATH_PROBLEMS: Record<string, string> = {
  EACCES: 'You may not look there',
  ELOOP: 'It is a link that leads round in a circle',
};

function explain(error: unknown): Finding {
  if (error instanceof HungMountError) return { met: false, hungMount: error.mount };
  const code = codeOf(error) ?? '';
  if (code === 'ENOENT' || code === 'ENOTDIR') return { met: false };
  return { met: false, problem: PATH_PROBLEMS[code] ?? messageOf(error).replace(/\.$/, '') };
}

/** Probes a need on this machine, at once if that cannot block. It never throws or rejects. */
export function probeNeed(
  need: Need,
  parts: CheckParts & Pick<Sensors, 'power'> & { catalog: Catalog },
): Finding | Promise<Finding> {
  try {
    const answer = isNeedMet(need, {
      isOnMains: () => parts.power() === 'mains',
      hasNetwork: platform.hasNetwork,
      canConnect: isPortOpen,
      isPathPresent: (path, wasMounted) =>
        isPresent(path, isMountPoint(parts.catalog, path) || wasMounted, BRIEFLY),
      runCheck: (check) => runCheck(check, parts),
    });
    return typeof answer === 'boolean' ? { met: answer } : answer.then((met) => ({ met }), explain);
  } catch (error) {
    return explain(error);
  }
}
