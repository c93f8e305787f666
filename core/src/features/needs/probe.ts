import type { Catalog } from '../../catalog/catalog.ts';
import { codeOf, formatMemory, isNeedMet, messageOf, type Need, type Sensors } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { isPortOpen } from '../../platform/network.ts';
import { isPresent } from '../../platform/user-files/drives.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { readFreeBytes, type Patience } from '../../platform/user-files/user-files.ts';
import type { Wait } from '../../queue/context.ts';
import { waitForMount, waitForNeeds } from '../../queue/store/gates.ts';
import { isMountPoint } from '../../tasks/mount-points.ts';
import { runCheck, type CheckParts } from './run-check.ts';

export interface Finding {
  met: boolean;
  /** Why the probe could not tell, as a sentence without its full stop. */
  problem?: string;
  /** How far an unmet need is from being met, as a sentence without its full stop. */
  reading?: string;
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
  const problem = PATH_PROBLEMS[code] ?? platform.explainDenial?.(messageOf(error), '');
  return { met: false, problem: problem ?? messageOf(error).replace(/\.$/, '') };
}

export function explainUnmet(need: Need, { hungMount, problem, reading }: Partial<Finding> = {}): Wait {
  if (hungMount !== undefined) return waitForMount(hungMount);
  const wait = waitForNeeds([need]);
  const remark = problem ?? reading;
  return remark === undefined ? wait : { ...wait, words: `${wait.words}. ${remark}` };
}

export interface ProbeParts extends CheckParts {
  catalog: Catalog;
  sensors: Pick<Sensors, 'power' | 'charge' | 'metered'>;
  patience: Patience;
  /** Leaves out the processes that do not count as a running program. */
  withoutOwn?: (pids: number[]) => number[];
}

/** The folder that an absent drive leaves would give the free space of another disk. */
async function readFreeSpace(path: string, { catalog, patience }: ProbeParts): Promise<number> {
  if (!(await isPresent(path, isMountPoint(catalog, path), patience))) throw new Error('It is not there');
  return readFreeBytes(path, patience);
}

async function isProgramRunning(name: string, { withoutOwn }: ProbeParts): Promise<boolean> {
  if (!platform.findByName) throw new Error('Lull cannot list the programs on this system');
  const pids = await platform.findByName(name);
  return pids.length > 0 && (withoutOwn?.(pids) ?? pids).length > 0;
}

/** Probes a need on this machine, at once if that cannot block. It never throws or rejects. */
export function probeNeed(need: Need, parts: ProbeParts): Finding | Promise<Finding> {
  let reading: string | undefined;
  const toFinding = (met: boolean): Finding => (met || reading === undefined ? { met } : { met, reading });
  try {
    const answer = isNeedMet(need, {
      isOnMains: () => parts.sensors.power() === 'mains',
      readCharge() {
        const charge = parts.sensors.charge();
        if (charge !== null) reading = `The charge is ${Math.floor(charge)}%`;
        return charge;
      },
      readMetered: () => parts.sensors.metered(),
      hasNetwork: platform.hasNetwork,
      canConnect: isPortOpen,
      isPathPresent: (path, wasMounted) =>
        isPresent(path, isMountPoint(parts.catalog, path) || wasMounted, parts.patience),
      async hasFreeBytes(path, bytes) {
        const free = await readFreeSpace(path, parts);
        reading = `It has ${formatMemory(free)} free now`;
        return free >= bytes;
      },
      isProgramRunning: (name) => isProgramRunning(name, parts),
      runCheck: (check) => runCheck(check, parts),
    });
    return typeof answer === 'boolean' ? toFinding(answer) : answer.then(toFinding, explain);
  } catch (error) {
    return explain(error);
  }
}
