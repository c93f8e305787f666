import {
  describeJob,
  formatDuration,
  formatRelative,
  showsAsPaused,
  type Job,
} from '../../contract/index.ts';
import { stateCell, table, type Cell } from './printing.ts';

export function runTime({ state, activeMs }: Job): string {
  return activeMs === null || state === 'pending' ? '' : formatDuration(activeMs);
}

/** A job that is paused or being ended is `running` or `pending` in JSON. */
export function jobStateCell(job: Job): Cell {
  const { state, result, stoppingFor } = job;
  if (stoppingFor) return { text: 'stopping', colour: 'yellow' };
  return showsAsPaused(job) ? { text: 'paused', colour: 'yellow' } : stateCell(state, result);
}

export function jobTable(jobs: Job[]): string {
  return table(jobs, [
    { title: 'ID', cell: (job) => String(job.id), align: 'right' },
    { title: 'STATE', cell: jobStateCell },
    { title: 'QUEUE', cell: (job) => job.queue, shrinks: true },
    { title: 'NAME', cell: (job) => job.name, shrinks: true },
    { title: 'ADDED', cell: (job) => formatRelative(job.createdAt, Date.now()) },
    { title: 'TOOK', cell: runTime, align: 'right' },
    { title: 'DETAIL', cell: describeJob, shrinks: true },
  ]);
}
