import {
  actionOf,
  AFTER_OPTIONS,
  describeEditedField,
  diffSpecs,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  LullError,
  type EditedField,
  type JobChanges,
} from '../../contract/index.ts';
import { readAfterFlags, withAfterFlags } from '../input/after-flags.ts';
import { parseJobId } from '../input/arguments.ts';
import { withJobOptions } from '../input/job-options.ts';
import { commandWords, toJobSpec } from '../input/job-spec.ts';
import { readOptionFlags, readUnset, withUnset } from '../input/option-flags.ts';
import { withNewJobFlags, withStartFlags } from '../input/single-job-flags.ts';
import { printable, printWarnings } from '../output/printing.ts';
import { describeAdded, describeWait } from '../output/saved-job.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { AddFlags } from './add.ts';
import { reportAddedJob, withAddedJobOptions } from './added-job.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';

/** Only what the command line names, so that a change made elsewhere meanwhile is kept. */
export async function readChanges(
  { session, args: [job = '', ...rest], options }: ActionContext<AddFlags>,
  argv: string[],
  verb: string,
): Promise<{ id: number; changes: JobChanges }> {
  const id = parseJobId(job);
  if (options.unset && rest.length > 0 && !argv.includes('--'))
    throw new LullError('invalid', '--unset takes one option.', `Repeat it for each: --unset ${rest[0]}`);
  const words = commandWords(argv, rest, `lull ${verb} ${id}`);
  const unset = readUnset(options, JOB_OPTIONS, AFTER_OPTIONS);
  const after = readAfterFlags(options, { unset });
  const givesAction = words.length > 0 || actionOf(options) !== undefined;
  const givesOption = JOB_OPTION_LIST.some(({ key, field }) => key in options || unset.includes(field));
  if (!givesAction && !givesOption) return { id, changes: after };

  const { spec } = await session.call('jobs.spec', { id });
  if (!givesAction && !actionOf(spec))
    return { id, changes: { ...readOptionFlags(JOB_OPTIONS, options, { unset }), ...after } };
  // A request keeps no folder unless something uses it, and a new path or hook is meant from here.
  const stored = { ...spec, cwd: spec.cwd ?? process.cwd() };
  return {
    id,
    changes: { ...diffSpecs(spec, await toJobSpec(options, words, { stored, unset })), ...after },
  };
}

export const withChanges = (summary: string, changes: EditedField[]): string =>
  [summary, ...changes.map((change) => `  ${printable(describeEditedField(change))}`)].join('\n');

function addCommand(program: LullCommand, verb: string, summary: string, description: string): LullCommand {
  const command = program
    .command(verb)
    .summary(summary)
    .description(description)
    .usage('<job> [options] [-- <command...>]')
    .argument('<job>')
    .argument('[command...]');
  return withJobOptions(withUnset(command));
}

export function registerEditAndCopy(program: LullCommand, argv: string[]): void {
  const edit = addCommand(
    program,
    'edit',
    'change a waiting job',
    'Change what is given of a waiting job, and keep the rest. It keeps its id and its place.',
  );
  withAfterFlags(withStartFlags(edit)).examples(
    'lull edit 12 -- rsync -a --delete work/ nas:work/',
    'lull edit 12 --queue idle --unset timeout',
    'lull edit 12 --at 18:00',
  );
  edit.handle<AddFlags>(async (context) => {
    const { session, args, options, printResult } = context;
    if (Object.keys(options).length === 0 && args.length === 1)
      throw new LullError('invalid', 'There is nothing to change.', 'For the options: lull edit --help');
    const given = await readChanges(context, argv, 'edit');
    const job = await session.call('jobs.edit', { ...given, delayMs: options.in, runAt: options.at });
    const what = job.changes.length > 0 ? `Changed job ${job.id}` : `Job ${job.id} was already so`;
    printResult(job, () => withChanges(describeWait(what, job, session.hasEngine), job.changes));
    printWarnings(job.warnings);
    noteIfNoEngine(session);
  });

  const copy = addCommand(
    program,
    'copy',
    'add a changed copy of any job',
    'Add a copy of any job, with what is given changed. It is a job by itself, and ready now unless you give a time.',
  );
  withAddedJobOptions(withAfterFlags(withNewJobFlags(copy))).examples(
    'lull copy 12 --memory 4G',
    'lull copy 12 --follow -- make -j1',
  );
  copy.handle<AddFlags>(async (context) => {
    const { session, options } = context;
    const { in: delayMs, at: runAt, key, merge, paused } = options;
    const given = await readChanges(context, argv, 'copy');
    const job = await session.call('jobs.copy', { ...given, delayMs, runAt, key, merge, paused });
    await reportAddedJob(context, job, withChanges(describeAdded(job, session.hasEngine), job.changes));
  });
}
