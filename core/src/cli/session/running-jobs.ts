import { formatCommand, MAX_PAGE, plural } from '../../contract/index.ts';
import { printNote } from '../output/printing.ts';
import type { Session } from './session.ts';

/** The pause of a queue, or of all of them, only keeps jobs from starting. */
export async function noteJobsRunningOn(session: Session, queue?: string): Promise<void> {
  const { items } = await session.call('jobs.list', { queue, states: ['running'], limit: MAX_PAGE });
  const running = items.filter(({ paused }) => !paused).length;
  const fix = formatCommand([
    'lull',
    'job',
    'pause',
    ...(queue === undefined ? ['--all'] : ['--queue', queue]),
  ]);
  if (running > 0)
    printNote(`${plural(running, 'job is', 'jobs are')} still running. To pause jobs too: ${fix}`);
}
