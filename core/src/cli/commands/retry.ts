import { LullError, plural, type Job, type Output } from '../../contract/index.ts';
import { explainAfterWords, withAfterFlags } from '../input/after-flags.ts';
import { parseJobIds } from '../input/arguments.ts';
import { withJobOptions } from '../input/job-options.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { withUnset } from '../input/option-flags.ts';
import { withStartFlags } from '../input/single-job-flags.ts';
import { jobTable } from '../output/job-table.ts';
import { printNote, printWarnings } from '../output/printing.ts';
import { describeWait } from '../output/saved-job.ts';
import { readJobs } from '../session/awaited-job.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { AddFlags } from './add.ts';
import { readChanges, withChanges } from './edit.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';
import { endOfJobs } from './wait.ts';

type RetryFlags = AddFlags & { queue?: string; failed?: boolean; wait?: boolean };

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
}: Partial<Output<'jobs.retry'>>): void {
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

/** With `--wait`, the result is how the jobs ended, and `text` is a note. */
async function reportRetried(
  { session, options, json, printResult }: ActionContext<RetryFlags>,
  jobs: Job[],
  text: string,
): Promise<void> {
  if (!options.wait) {
    printResult(jobs, () => text);
    return noteIfNoEngine(session);
  }
  if (!json) printNote(text);
  const ending = await endOfJobs(
    session,
    jobs.map(({ id }) => id),
  );
  printResult(
    jobs.map((job, index) => ({ ...job, ...ending.value[index] })),
    () => ending.text,
  );
  if (!ending.isDone) process.exitCode = 1;
}

async function retryByIds(context: ActionContext<RetryFlags>, ids: number[]): Promise<void> {
  const { session } = context;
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
  for (const { id, state } of before) {
    const wasRun = ![...redirected, ...refused].some((other) => other.id === id);
    if (state === 'succeeded' && wasRun) printNote(`Job ${id} had succeeded, and now runs again.`);
  }
  const retried = ids.map((id) => redirected.find((redirect) => redirect.id === id)?.to ?? id);
  const jobs = await readJobs(session, [...new Set(retried)]);
  await reportRetried(context, jobs, jobTable(jobs));
}

async function retryChanged(context: ActionContext<RetryFlags>, argv: string[]): Promise<void> {
  const { session, options } = context;
  const given = await readChanges(context, argv, 'retry');
  const job = await session.call('jobs.editAndRetry', { ...given, delayMs: options.in, runAt: options.at });
  const summary = describeWait(`Retrying job ${job.id}`, job, session.hasEngine);
  noteRetried(job);
  printWarnings(job.warnings);
  await reportRetried(context, [job], withChanges(summary, job.changes));
}

const onlyOneJob = (): LullError =>
  new LullError(
    'invalid',
    'A retry can change only one job at a time.',
    'Name one job, as in: lull retry 12 --timeout 2h',
  );

export function registerRetry(program: LullCommand, argv: string[]): void {
  const retry = program
    .command('retry')
    .summary('run finished or delayed jobs again, now, or one with changes')
    .description(
      'Run finished or delayed jobs again, now. Job options or a command change one failed or cancelled job as it is retried. It keeps its id, so the jobs that were cancelled because of it come back.',
    )
    .usage('[options] [job...] [-- <command...>]')
    .argument('[job...]')
    .option(
      '--failed',
      'every failed job that is not dismissed, nor followed by a newer one of its file or schedule; --queue with no job means those of that queue',
    )
    .option('--wait', 'wait until the jobs have finished; exit 1 unless all succeeded');
  withAfterFlags(withStartFlags(withJobOptions(withUnset(retry)))).examples(
    'lull retry 12 13',
    'lull retry --failed --queue downloads',
    'lull retry 12 --timeout 2h -- rsync -a work/ nas:work/',
    'lull retry 13 --unset after',
  );
  retry.handle<RetryFlags>(async (context) => {
    const { args, options } = context;
    const { failed, queue, wait, ...others } = options;
    const words = argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0;
    // With no job before it, `--` only ends the flags.
    const named = args.length > words ? args.slice(0, args.length - words) : args;
    const changesJob = Object.keys(others).length > 0 || named.length < args.length;
    if (changesJob && args.length === 0) throw onlyOneJob();
    requireOneTarget(args, { '--failed': failed ?? (args.length === 0 ? queue : undefined) });
    if (args.length === 0 && wait)
      throw new LullError(
        'invalid',
        '--wait needs the jobs by their ids.',
        'Leave it out, and then run: lull wait --all',
      );
    if (args.length === 0) return retryFailed(context, queue);
    if (!changesJob && queue === undefined) return retryByIds(context, parseJobIds(args));
    // A word left over from a flag's value gets its own hint, as the changes are read.
    const isSeveral = named.length > 1 && named.every((word) => /^#?\d+$/.test(word));
    if (isSeveral && !explainAfterWords(argv, named[1])) throw onlyOneJob();
    return retryChanged(context, argv);
  });
}
