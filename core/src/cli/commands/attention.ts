import {
  attentionSubject,
  attentionWord,
  dismissalOf,
  LullError,
  plural,
  type Attention,
} from '../../contract/index.ts';
import { parseId, parseJobId } from '../input/arguments.ts';
import { limitList, type ListOptions } from '../input/listing.ts';
import { printNote, table } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

interface DismissFlags {
  schedule?: string;
  batch?: string;
  workflow?: string;
  otherJobs?: boolean;
  cancelledJobs?: boolean;
  pings?: boolean;
  all?: boolean;
}

const kindOf = ({ schedule, batch, workflow }: Attention): string =>
  schedule !== null ? 'schedule ' : batch !== null ? 'batch ' : workflow ? 'workflow ' : '';

function attentionTable(items: Attention[]): string {
  return table(items, [
    {
      title: 'STATE',
      cell: (item) => ({
        text: attentionWord(item).toLowerCase(),
        colour: dismissalOf(item) ? 'red' : 'yellow',
      }),
    },
    { title: 'WHAT', cell: (item) => kindOf(item) + (attentionSubject(item) ?? '') },
    { title: 'JOB', cell: ({ jobId }) => String(jobId ?? ''), align: 'right' },
    { title: 'DETAIL', cell: ({ message }) => message, shrinks: true },
  ]);
}

export function registerAttention(program: LullCommand): void {
  const attention = program
    .command('attention')
    .description('list what has failed, is overdue or waits for you')
    .limitOptions()
    .examples('lull attention', 'lull attention --json');
  attention.handle<ListOptions>(async ({ session, options, json, printResult }) => {
    const found = limitList(options, await session.call('attention.list', {}));
    printResult(found, () => (found.length > 0 ? attentionTable(found) : 'Nothing needs your attention.'));
    if (!json && found.some(dismissalOf))
      printNote(
        'A failure stays here until later work succeeds. To take it off the list: lull dismiss --help',
      );
  });

  const dismiss = program
    .command('dismiss')
    .description('stop failures from asking for attention; the jobs stay failed')
    .argument('[job...]')
    .option('--schedule <name>', "that schedule's failure")
    .option('--batch <name>', "that batch's failed files or lines")
    .option('--workflow <id>', "that workflow's failure")
    .option('--other-jobs', 'the failed jobs that belong to no schedule, batch or workflow')
    .option('--cancelled-jobs', 'the jobs that were cancelled because what they waited for did not succeed')
    .option('--pings', 'the pings that did not arrive')
    .option('--all', 'every failure')
    .examples('lull dismiss 12 13', 'lull dismiss --schedule backup', 'lull dismiss --all');
  dismiss.handle<DismissFlags>(async ({ session, args, options, printResult }) => {
    const { schedule, batch, workflow, otherJobs, cancelledJobs, pings, all } = options;
    if (
      args.length === 0 &&
      (schedule ?? batch ?? workflow ?? otherJobs ?? cancelledJobs ?? pings ?? all) === undefined
    ) {
      const hint =
        'Give jobs, --schedule, --batch, --workflow, --other-jobs, --cancelled-jobs, --pings or --all. To see the failures: lull attention';
      throw new LullError('invalid', 'No failure was named.', hint);
    }
    const workflowId =
      workflow === undefined ? undefined : parseId(workflow, 'a workflow', 'lull workflow list');
    const items = pings ? await session.call('attention.list', {}) : undefined;
    const result = await session.call('attention.dismiss', {
      pingIds: items?.flatMap(({ ping }) => ping?.id ?? []),
      jobIds: args.map(parseJobId),
      schedule,
      batch,
      workflowId,
      otherJobs,
      cancelledJobs,
      all,
    });
    printResult(result, () =>
      result.dismissed > 0
        ? `Dismissed ${plural(result.dismissed, 'failure')}.`
        : 'There was no failure to dismiss.',
    );
  });
}
