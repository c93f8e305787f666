import { existsSync, readdirSync } from 'node:fs';
import { LullError } from '../../contract/index.ts';
import { mayStillRun } from '../../platform/process-probe.ts';
import { endTree } from '../../platform/process-tree.ts';
import type { Clock } from '../../timers/clock.ts';
import type { RunFiles } from '../output/run-files.ts';
import { killAfterInRecovery, readRecord } from './run-record.ts';

/** Ends the commands that are still running for a catalog that is about to be replaced. No engine could adopt them. */
export async function endUnadoptedRuns(files: RunFiles, clock: Clock): Promise<void> {
  const names = existsSync(files.live) ? readdirSync(files.live) : [];
  const leftovers = await Promise.all(
    names
      .filter((name) => /^\d+\.run$/.test(name))
      .map(async (name) => {
        const record = readRecord(files.record(parseInt(name, 10)));
        const { takenBy, exit, leader = null, marker, forks } = record;
        const mayRun = typeof takenBy === 'object' && mayStillRun(takenBy.boot) && !exit;
        return mayRun && marker
          ? endTree({ leader, marker, forks }, clock, killAfterInRecovery(record))
          : null;
      }),
  );
  const pids = leftovers.flatMap((left) => left?.survivors ?? []).join(', ');
  if (pids)
    throw new LullError(
      'conflict',
      `Lull could not end process ${pids} of a running job.`,
      'End it, then try again.',
    );
  const unchecked = leftovers.find((left) => left?.unchecked)?.unchecked;
  if (unchecked)
    throw new LullError(
      'conflict',
      `Lull could not check that a running job has ended: ${unchecked}.`,
      'End what is left of it, then try again.',
    );
}
