import {
  codeOf,
  describeAttempts,
  describeFallbackShell,
  describeJob,
  describeProgress,
  describeReplaced,
  describeUsage,
  EVENT_WORDS,
  explainJournal,
  formatCommand,
  formatRequest,
  formatTime,
  JOB_OPTIONS,
  parsePayload,
  resultWordOf,
  zoneNote,
  type JobDetail,
  type Receipt,
} from '../../contract/index.ts';
import { parseJobId } from '../input/arguments.ts';
import { dependencyFields } from '../output/dependency-text.ts';
import { jobStateCell, runTime } from '../output/job-table.ts';
import { optionFields } from '../output/option-fields.ts';
import { colourise, fields, printable, table, truncate } from '../output/printing.ts';
import { receiptText } from '../output/receipt-text.ts';
import type { LullCommand } from './lull-command.ts';

function payloadFields(job: JobDetail): [string, string][] {
  const payload = parsePayload(job);
  if (job.kind === 'workflow') return [];
  if (!payload)
    return [
      ['Kind', job.kind],
      ['Payload', JSON.stringify(job.payload)],
    ];
  return [
    'command' in payload ? ['Command', formatCommand(payload.command)] : ['Request', formatRequest(payload)],
    ['Line', payload.line ?? ''],
    ...optionFields({ ...payload, out: job.outPath ?? payload.out, method: null, timeoutMs: null }),
    ...optionFields({ timeoutMs: payload.timeoutMs }),
  ];
}

function describe(job: JobDetail, fallbackShell: string | null, receipt: Receipt | null): string {
  const summary = fields([
    ['Job', String(job.id)],
    ['Name', job.name],
    ['State', jobStateCell(job)],
    ['Detail', describeJob({ ...job, progress: null })],
    ...payloadFields(job),
    ['Runs under', fallbackShell && describeFallbackShell(fallbackShell)],
    ['Queue', `${job.queue}, ${job.priority} priority`],
    ['Worker', job.worker],
    ['Schedule', job.schedule],
    ['Due at', job.scheduledFor && formatTime(job.scheduledFor, job.zone)],
    ['Batch', job.replaced ? `${job.batch} (${describeReplaced(job)})` : job.batch],
    ['Workflow', job.workflowId === null ? null : String(job.workflowId)],
    [JOB_OPTIONS.needs.label, job.needs.join('; ')],
    [JOB_OPTIONS.while.label, job.while.join('; ')],
    [JOB_OPTIONS.lock.label, job.lock.join('; ')],
    ...dependencyFields(job),
    ['Key', job.key],
    ['Subject', job.subject],
    ['Attempts', describeAttempts(job)],
    ...optionFields({ backoffMs: job.backoffMs, onCrash: job.onCrash === 'fail' ? 'fail' : null }),
    ['Exit code', job.exitCode === null ? null : String(job.exitCode)],
    ['Took', runTime(job)],
    ...Object.entries(describeUsage(job)),
    ['Progress', job.progress && describeProgress(job.progress)],
    ['Carry', job.carry === null ? null : truncate(JSON.stringify(job.carry).slice(0, 501), 500)],
  ]);
  const journal = table(explainJournal(job), [
    { title: `WHEN${zoneNote(job.zone)}`, cell: (entry) => formatTime(entry.at, job.zone, { named: false }) },
    { title: 'EVENT', cell: (entry) => resultWordOf(job, entry) ?? EVENT_WORDS[entry.event] },
    { title: 'NOTE', cell: (entry) => entry.note ?? '' },
  ]);
  const lines = job.tail?.split('\n').map((line) => `  ${printable(line)}`);
  const tail = lines && [colourise({ text: '', colour: 'dim' }, 'LAST OUTPUT'), ...lines].join('\n');
  return [summary, receipt && receiptText(receipt, job.zone), tail, journal].filter(Boolean).join('\n\n');
}

/** An engine of an earlier release has no such method, and the rest of the job is still worth showing. */
function ifEngineIsOlder(error: unknown): null {
  if (codeOf(error) === 'invalid') return null;
  throw error;
}

export function registerShow(program: LullCommand): void {
  const show = program
    .command('show')
    .description('show a job, why it waits, where its time went, and its journal')
    .argument('<job>')
    .examples('lull show 12', 'lull show 12 --json');
  show.handle(async ({ session, args, printResult }) => {
    const job = await session.call('jobs.get', { id: parseJobId(args[0] ?? '') });
    const payload = parsePayload(job);
    const { fallbackShellOf } = await import('../../tasks/command/shell-options.ts');
    const fallbackShell = payload && 'command' in payload && !job.worker ? fallbackShellOf(payload) : null;
    const receipt = await session.call('receipts.get', { id: job.id }).catch(ifEngineIsOlder);
    printResult({ ...job, fallbackShell, receipt }, () => describe(job, fallbackShell, receipt));
  });
}
