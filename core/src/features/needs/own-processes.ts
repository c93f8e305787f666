import { TreeSearch } from '../../platform/tree-search.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import { readRecord } from '../../tasks/keeper-client/run-record.ts';
import type { RunFiles } from '../../tasks/output/run-files.ts';

/** A job that itself starts the program that it gives way to would otherwise pause for ever. */
export function withoutProcessesOf(files: RunFiles, runs: ActiveRun[], pids: number[]): number[] {
  const own = runs.flatMap(({ claim }) => {
    const { leader = null, marker = null, forks } = readRecord(files.record(claim.runId));
    return new TreeSearch({ leader, marker, forks }).look().targets;
  });
  return pids.filter((pid) => !own.includes(pid));
}
