import { Option } from 'commander';
import { describeMerge, mergeRule, type NewJob, type Output } from '../../contract/index.ts';
import { readAfterFlags, withAfterFlags } from '../input/after-flags.ts';
import { duration, time } from '../input/arguments.ts';
import { withJobOptions, type JobFlags } from '../input/job-options.ts';
import { commandWords, toJobSpec } from '../input/job-spec.ts';
import { printable } from '../output/printing.ts';
import { reportAddedJob, withAddedJobOptions, type AddedJobFlags } from './added-job.ts';
import type { LullCommand } from './lull-command.ts';

interface AddFlags extends JobFlags, AddedJobFlags, Pick<NewJob, 'paused' | 'key' | 'merge'> {
  in?: number;
  at?: string;
}

function describe(job: Output<'jobs.add'>, hasEngine: boolean): string {
  const what = describeMerge(job) ?? `Added job ${job.id} to queue "${job.queue}"`;
  const isRoutineWait = job.waitReason === 'slot' || (!hasEngine && job.waitReason === 'engine');
  const { expectedWait = job.waitingFor } = job;
  return printable(expectedWait && !isRoutineWait ? `${what}. It waits for ${expectedWait}.` : `${what}.`);
}

export function registerAdd(program: LullCommand, argv: string[]): void {
  const add = program
    .command('add')
    .summary('add a command or a request as a job')
    .description('Add a job. Several words are a program and its arguments; one word is a shell line.')
    .usage('[options] -- <command...>')
    .argument('[command...]');
  withJobOptions(add)
    .optionsGroup('When, and how often:')
    .addOption(new Option('--in <duration>', 'start after this long').argParser(duration).conflicts('at'))
    .option('--at <time>', 'start at this time', time)
    .option('--paused', 'hold it until lull job resume or lull job start')
    .option('--key <key>', 'merge with a pending job that has this key')
    .addOption(
      new Option('--merge <how>', 'what to do with that job (default: replace)').choices(mergeRule.options),
    );
  withAddedJobOptions(withAfterFlags(add)).examples(
    'lull add -- tar czf photos.tgz Photos',
    'lull add --after 12 -- rsync photos.tgz nas:',
    "lull add --at 18:00 --timeout 2h --pipefail -- 'pg_dump shop | gzip > shop.sql.gz'",
    'lull add --key sync --attempts 3 -- rsync -a work/ nas:work/',
    "lull add --http https://example.com/hook --env-file .env --header 'Authorization: Bearer ${TOKEN}'",
  );

  add.handle<AddFlags>(async (context) => {
    const { session, args, options } = context;
    const spec = await toJobSpec(options, commandWords(argv, args, 'lull add'));
    const { key, merge } = options;
    const { after, afterEnd } = readAfterFlags(options);
    const job = await session.call('jobs.add', {
      ...spec,
      delayMs: options.in,
      runAt: options.at,
      after: after ?? undefined,
      afterEnd: afterEnd ?? undefined,
      paused: options.paused,
      key,
      merge,
    });
    await reportAddedJob(context, job, describe(job, session.hasEngine));
  });
}
