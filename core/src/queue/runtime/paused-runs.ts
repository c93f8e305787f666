import { IS_PAUSED_BY_USER } from '../gate.ts';
import type { Runtime } from './runtime.ts';

interface PausedRun {
  runId: number;
  queue: string;
}

/** SQL for a running row of `jobs`. A worker cannot pause its run. */
export const IS_RUN_PAUSED_BY_HAND = `(
  ${IS_PAUSED_BY_USER} AND NOT EXISTS (SELECT 1 FROM handovers WHERE run_id = jobs.run_id))`;

const PAUSED_BY_HAND = `
  SELECT run_id AS runId, queue FROM jobs INDEXED BY jobs_by_state
  WHERE state = 'running' AND ${IS_RUN_PAUSED_BY_HAND}`;

/** The runs that are paused now. One that this process does not look after stays as its user left it. */
export function listPausedRuns({ context, runner }: Runtime): PausedRun[] {
  const unattended = context.catalog
    .sql<PausedRun>(PAUSED_BY_HAND)
    .all()
    .filter(({ runId }) => !runner.find(runId));
  return [...runner.runs.filter((run) => run.paused).map((run) => run.claim), ...unattended];
}
