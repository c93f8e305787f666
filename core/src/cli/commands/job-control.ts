import { plural, UNFINISHED_STATES } from '../../contract/index.ts';
import { parseJobIds } from '../input/arguments.ts';
import { readPages } from '../input/listing.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { describeAlsoCancelled } from '../output/dependency-text.ts';
import { jobTable } from '../output/job-table.ts';
import { printNote } from '../output/printing.ts';
import { readJobs, waitForJobs } from '../session/awaited-job.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';

/** Cancels whatever waits or runs in a queue, or in all. */
async function cancelAll({ session, printResult }: ActionContext<unknown>, queue?: string): Promise<void> {
  const states = [...UNFINISHED_STATES];
  const result = await session.call('jobs.cancel', { filter: { queue, states } });
  if (result.alsoCancelled) printNote(describeAlsoCancelled(result.alsoCancelled));
  const running = await readPages({ limit: 0, all: true }, (paging) =>
    session.call('jobs.list', { queue, states: ['running'], ...paging }),
  );
  const ids = [
    ...(result.stopping ?? []),
    ...running.flatMap(({ id, cancelling }) => (cancelling ? [id] : [])),
  ];
  const ended = await waitForJobs(session, [...new Set(ids)]);
  const tooLate = ended.filter(({ state }) => state === 'succeeded' || state === 'failed');
  for (const { id, state } of tooLate) printNote(`Job ${id} ${state} before it could be cancelled.`);
  const cancelled = result.changed - tooLate.filter(({ id }) => result.stopping?.includes(id)).length;
  printResult(result, () =>
    result.changed > 0 ? `Cancelled ${plural(cancelled, 'job')}.` : 'No job was waiting or running.',
  );
}

export function registerJobControl(program: LullCommand): void {
  const cancel = program
    .command('cancel')
    .description('cancel jobs, and end their processes')
    .argument('[job...]')
    .option('--queue <queue>', 'every job that waits or runs in this queue')
    .option('--all', 'every job that waits or runs')
    .examples('lull cancel 12 13', 'lull cancel --queue downloads');
  cancel.handle<{ queue?: string; all?: boolean }>(async (context) => {
    const { session, args, options, printResult } = context;
    requireOneTarget(args, { '--queue': options.queue, '--all': options.all });
    if (args.length === 0) return cancelAll(context, options.queue);
    const ids = parseJobIds(args);
    for (const job of await readJobs(session, ids)) {
      if (job.finishedAt && (await session.call('jobs.get', { id: job.id })).comesBack)
        printNote(`Job ${job.id} now stays cancelled if what it waited for is retried.`);
      else if (job.finishedAt)
        printNote(`Job ${job.id} had already finished (${job.state}), so it was not cancelled.`);
    }
    const { alsoCancelled } = await session.call('jobs.cancel', { ids });
    if (alsoCancelled) printNote(describeAlsoCancelled(alsoCancelled));
    const jobs = await waitForJobs(session, ids);
    printResult(jobs, () => jobTable(jobs));
  });
}
