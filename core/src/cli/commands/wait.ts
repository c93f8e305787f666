import {
  describeDetail,
  describePassHook,
  formatCount,
  listCounts,
  PASS_RESULT_WORDS,
  plural,
  type Batch,
  type Job,
} from '../../contract/index.ts';
import { parseJobIds, parseWorkflowId } from '../input/arguments.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { adviseOnHalt } from '../output/batch-changes.ts';
import { jobTable } from '../output/job-table.ts';
import { printable } from '../output/printing.ts';
import { waitForJobs } from '../session/awaited-job.ts';
import { waitForPass, waitForQueue, waitForWorkflow } from '../session/awaited-work.ts';
import type { Session } from '../session/session.ts';
import { countUnresolved } from '../session/unresolved.ts';
import type { LullCommand } from './lull-command.ts';

interface WaitFlags {
  queue?: string;
  all?: boolean;
  batch?: string;
  workflow?: string;
}

/** How awaited work ended: its JSON, the same in words, and whether it is done. */
export interface Ending<Value extends object = object> {
  value: Value;
  text: string;
  isDone: boolean;
}

const FAILURES_LISTED = 20;

function listFailures(failures: Job[], total: number): string[] {
  const more = total - failures.length;
  return [failures.length > 0 && jobTable(failures), more > 0 && `And ${formatCount(more)} more.`].filter(
    (line) => line !== false,
  );
}

export async function endOfJobs(session: Session, ids: number[]): Promise<Ending<Job[]>> {
  const jobs = await waitForJobs(session, ids);
  return { value: jobs, text: jobTable(jobs), isDone: jobs.every((job) => job.state === 'succeeded') };
}

async function endOfQueue(session: Session, queue: string | undefined): Promise<Ending> {
  const counts = await waitForQueue(session, queue);
  const { succeeded, failed, cancelled } = counts;
  const standing = { queue, states: ['failed' as const], unresolved: true };
  const unresolved = await countUnresolved(session, queue);
  const { items: failures } = await session.call('jobs.list', { ...standing, limit: FAILURES_LISTED });
  const ended = listCounts({ succeeded, failed, cancelled });
  const lines = [
    printable(
      `No job waits or runs${queue === undefined ? '' : ` in queue "${queue}"`}.${ended && ` Meanwhile ${ended}.`}`,
    ),
    ...listFailures(failures, unresolved),
  ];
  if (unresolved > failed)
    lines.push(
      `${plural(unresolved - failed, 'job')} had failed before. A failure counts until it is retried or dismissed.`,
    );
  return {
    value: { queue: queue ?? null, counts, unresolved, failures },
    text: lines.join('\n'),
    isDone: failed + cancelled + unresolved === 0,
  };
}

export async function endOfPass(session: Session, name: string): Promise<Ending<Batch>> {
  const batch = await waitForPass(session, name);
  const { lastPass, openPass, warning, halt, counts } = batch;
  const isHalted = openPass !== null && warning !== null;
  const words = isHalted
    ? `${halt ? 'Halted' : 'Paused'}. ${warning}`
    : lastPass
      ? `${PASS_RESULT_WORDS[lastPass.result]}. ${lastPass.reason}.${lastPass.hook?.failure ? ` ${describePassHook(lastPass.hook)}.` : ''}`
      : 'Nothing has arrived yet.';
  const failed = { batch: name, current: true, states: ['failed' as const], limit: FAILURES_LISTED };
  const { items } = await session.call('jobs.list', failed);
  return {
    value: batch,
    text: [
      printable(`Batch "${name}": ${words}`),
      ...listFailures(items, counts.failed),
      ...(halt ? [printable(adviseOnHalt(batch))] : []),
    ].join('\n'),
    isDone: !isHalted && lastPass?.result !== 'failed' && lastPass?.result !== 'cancelled',
  };
}

async function endOfWorkflow(session: Session, id: number): Promise<Ending> {
  const workflow = await waitForWorkflow(session, id);
  const { name, state } = workflow;
  const text = [`Workflow ${id}, ${name}: ${state.replace('-', ' ')}.`, describeDetail(workflow)].join(' ');
  return { value: workflow, text: printable(text.trim()), isDone: state === 'succeeded' };
}

function endOf(session: Session, ids: string[], { queue, all, batch, workflow }: WaitFlags): Promise<Ending> {
  requireOneTarget(ids, { '--queue': queue, '--all': all, '--batch': batch, '--workflow': workflow });
  if (ids.length > 0) return endOfJobs(session, parseJobIds(ids));
  if (batch !== undefined) return endOfPass(session, batch);
  if (workflow !== undefined) return endOfWorkflow(session, parseWorkflowId(workflow));
  return endOfQueue(session, queue);
}

export function registerWait(program: LullCommand): void {
  const wait = program
    .command('wait')
    .description('wait until work has ended; exit 1 unless all of it succeeded')
    .argument('[job...]')
    .option('--queue <queue>', 'until no job waits or runs in this queue')
    .option('--all', 'until no job waits or runs in any queue')
    .option('--batch <name>', 'until the pass of this batch has ended')
    .option('--workflow <id>', 'until this workflow has ended')
    .examples('lull wait 12 13', 'lull wait --queue downloads', 'lull wait --batch Photos && echo "resized"');
  wait.handle<WaitFlags>(async ({ session, args, options, printResult }) => {
    const { value, text, isDone } = await endOf(session, args, options);
    printResult(value, () => text);
    if (!isDone) process.exitCode = 1;
  });
}
