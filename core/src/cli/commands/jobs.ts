import { Option } from 'commander';
import {
  TALLY_STATES,
  UNFINISHED_STATES,
  RESULT_WORDS,
  type JobFilter,
  type TallyState,
} from '../../contract/index.ts';
import { since } from '../input/arguments.ts';
import { readPages, type ListOptions } from '../input/listing.ts';
import { jobTable } from '../output/job-table.ts';
import type { LullCommand } from './lull-command.ts';

interface JobsFlags
  extends
    ListOptions,
    Pick<
      JobFilter,
      'queue' | 'search' | 'schedule' | 'batch' | 'current' | 'result' | 'since' | 'unresolved'
    > {
  state?: TallyState;
  unfinished?: boolean;
}

export function registerJobs(program: LullCommand): void {
  const jobs = program
    .command('jobs')
    .description('list jobs, newest first')
    .option('--queue <queue>', 'only those of this queue')
    .addOption(
      new Option(
        '--state <state>',
        'only those in this state; pending and running include the paused',
      ).choices(TALLY_STATES),
    )
    .addOption(new Option('--unfinished', 'only those that wait or run').conflicts('state'))
    .addOption(
      new Option('--result <result>', 'only those that succeeded so').choices(Object.keys(RESULT_WORDS)),
    )
    .option('--unresolved', 'only the failures that are not dismissed, nor followed by a newer job')
    .option('--schedule <name>', 'only those of this schedule')
    .option('--batch <name>', 'only those of this batch')
    .option('--current', 'with --batch, only the job that stands for each file or line now')
    .option('--search <text>', 'only those with this in their name or command')
    .option(
      '--since <time>',
      'only those that were added, ran or ended from this time on, or from this long ago',
      since,
    )
    .limitOptions()
    .examples('lull jobs --state failed --since 12h', 'lull jobs --queue photos --all --json');

  jobs.handle<JobsFlags>(async ({ session, options, printResult }) => {
    const { queue, state, search, schedule, batch, current, result, unresolved } = options;
    const countedAs = state === 'paused' ? state : undefined;
    const states = options.unfinished || state === 'paused' ? [...UNFINISHED_STATES] : state && [state];
    const filter = {
      queue,
      states,
      countedAs,
      unresolved,
      search,
      schedule,
      batch,
      current,
      result,
      since: options.since,
    };
    const found = await readPages(options, (paging) => session.call('jobs.list', { ...filter, ...paging }));
    const none =
      (queue ?? states ?? unresolved ?? result ?? search ?? schedule ?? batch ?? options.since)
        ? 'No job matches.'
        : 'No jobs yet. Add one with: lull add -- echo hello';
    printResult(found, () => (found.length > 0 ? jobTable(found) : none));
  });
}
