import { Option } from 'commander';
import { LullError, plural, UNFINISHED_STATES, type Output } from '../../contract/index.ts';
import { parseJobIds } from '../input/arguments.ts';
import { readPages } from '../input/listing.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { describeAlsoCancelled } from '../output/dependency-text.ts';
import { jobTable } from '../output/job-table.ts';
import { printNote } from '../output/printing.ts';
import { readJobs, waitForJobs } from '../session/awaited-job.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';

/** Cancels whatever waits or runs in a queue, or in all. */
async function cancelAll({ session, printResult }: ActionContext<unknown>, queue?: string): Promise<void> {
  const states = [...UNFINISHED_STATES];
  const result = await session.call('jobs.cancel', { filter: { queue, states } });
  if (result.alsoCancelled) printNote(describeAlsoCancelled(result.alsoCancelled));
  const running = await readPages({ limit: 0, all: true }, (paging) =>
    session.call('jobs.list', { queue, states: ['running'], ...paging }),
  );
  await waitForJobs(
    session,
    running.flatMap(({ id, cancelling }) => (cancelling ? [id] : [])),
  );
  printResult(result, () =>
    result.changed > 0 ? `Cancelled ${plural(result.changed, 'job')}.` : 'No job was waiting or running.',
  );
}

async function retryFailed({ session, printResult }: ActionContext<unknown>, queue?: string): Promise<void> {
  const result = await session.call('jobs.retry', {
    filter: { queue, states: ['failed'], unresolved: true },
  });
  noteRetried(result);
  const { changed, skipped } = result;
  const left = skipped > 0 ? ` ${plural(skipped, 'job')} could not be retried.` : '';
  printResult(result, () =>
    changed + skipped > 0 ? `Retrying ${plural(changed, 'job')}.${left}` : 'No failure is left to retry.',
  );
  if (changed > 0) noteIfNoEngine(session);
}

function noteRetried({
  redirected = [],
  refused = [],
  removedQueues = [],
  broughtBack,
}: Output<'jobs.retry'>): void {
  if (broughtBack)
    printNote(`Brought back ${plural(broughtBack, 'job')} that had been cancelled with that work.`);
  for (const { message, hint } of refused) printNote(`${message} ${hint}`);
  for (const { id, to } of redirected)
    printNote(`Job ${to} has replaced job ${id}, so the retry goes to it.`);
  for (const { name, jobs } of removedQueues)
    printNote(
      `Queue "${name}" has been removed, so ${plural(jobs, 'job goes', 'jobs go')} to queue "default".`,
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

  const retry = program
    .command('retry')
    .description('run finished or delayed jobs again, now')
    .argument('[job...]')
    .option(
      '--failed',
      'every failed job that is not dismissed, nor followed by a newer one of its file or schedule',
    )
    .addOption(new Option('--queue <queue>', 'the same, in this queue alone').implies({ failed: true }))
    .examples('lull retry 12 13', 'lull retry --failed --queue downloads');
  retry.handle<{ queue?: string; failed?: boolean }>(async (context) => {
    const { session, args, options, printResult } = context;
    requireOneTarget(args, { '--failed': options.failed });
    if (args.length === 0) return retryFailed(context, options.queue);
    const ids = parseJobIds(args);
    const before = await readJobs(session, ids);
    const step = before.find((job) => job.workflowId !== null && job.finishedAt !== null);
    if (step)
      throw new LullError(
        'conflict',
        `Job ${step.id} belongs to workflow ${step.workflowId}.`,
        `To continue from its failed step: lull workflow retry ${step.workflowId}`,
      );
    const running = before.find((job) => job.state === 'running');
    if (running) {
      throw new LullError(
        'conflict',
        `Job ${running.id} is still running.`,
        `Wait for it, or cancel it first: lull cancel ${running.id}`,
      );
    }
    const result = await session.call('jobs.retry', { ids, anyState: true });
    const { redirected = [], refused = [] } = result;
    const [refusal] = refused;
    if (refusal && refused.length === ids.length)
      throw new LullError('conflict', refusal.message, refusal.hint);
    noteRetried(result);
    const retried = ids.map((id) => redirected.find((redirect) => redirect.id === id)?.to ?? id);
    const jobs = await readJobs(session, [...new Set(retried)]);
    printResult(jobs, () => jobTable(jobs));
    noteIfNoEngine(session);
  });
}
