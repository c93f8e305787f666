import { call } from '../../data/connection.ts';
import { inspectAndFocus } from '../../navigation/inspected.ts';
import { showToast } from '../../ui/toasts.tsx';

/** Opens the job that failed last. The inspector then shows the line of its output that says why. */
export async function openLatestFailure(): Promise<void> {
  const { items } = await call('jobs.list', { states: ['failed'] });
  // The job that stands for a workflow or a pass fails after its step or file, which has the output.
  const [latest] = items
    .filter(({ kind }) => kind !== 'workflow' && kind !== 'batch')
    .toSorted((a, b) => Date.parse(b.finishedAt ?? '') - Date.parse(a.finishedAt ?? ''));
  const job = latest ?? items[0];
  // Naming a place returns to the output's own, also if the job is already open.
  if (job) inspectAndFocus(job.id, { find: '' });
  else showToast('No job has failed.');
}
