import { readAfterFlags, withAfterFlags } from '../input/after-flags.ts';
import { withJobOptions, type JobFlags } from '../input/job-options.ts';
import { commandWords, toJobSpec } from '../input/job-spec.ts';
import { withNewJobFlags, type SingleJobFlags } from '../input/single-job-flags.ts';
import { describeAdded } from '../output/saved-job.ts';
import { reportAddedJob, withAddedJobOptions, type AddedJobFlags } from './added-job.ts';
import type { LullCommand } from './lull-command.ts';

export type AddFlags = JobFlags & AddedJobFlags & SingleJobFlags;

export function registerAdd(program: LullCommand, argv: string[]): void {
  const add = program
    .command('add')
    .summary('add a command or a request as a job')
    .description('Add a job. Several words are a program and its arguments; one word is a shell line.')
    .usage('[options] -- <command...>')
    .argument('[command...]');
  withNewJobFlags(withJobOptions(add));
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
    await reportAddedJob(context, job, describeAdded(job, session.hasEngine));
  });
}
