import type { Command } from 'commander';
import {
  commandPayload,
  describeJob,
  EVENT_WORDS,
  formatCommand,
  formatDuration,
  formatRequest,
  formatTime,
  requestPayload,
  type JobDetail,
} from '../../contract/index.ts';
import { act } from '../action.ts';
import { parseJobId, withExamples } from '../arguments.ts';
import { runTime } from '../job-table.ts';
import { fields, stateCell, table } from '../printing.ts';

function payloadFields({ kind, payload }: JobDetail): [string, string | undefined][] {
  const command = kind === 'command' ? commandPayload.safeParse(payload).data : undefined;
  const request = kind === 'http' ? requestPayload.safeParse(payload).data : undefined;
  const known = command ?? request;
  if (kind === 'workflow') return [];
  if (!known)
    return [
      ['Kind', kind],
      ['Payload', JSON.stringify(payload)],
    ];
  return [
    ['Command', command && formatCommand(command.command)],
    ['Request', request && formatRequest(request)],
    ['Folder', command?.cwd],
    ['Variables', Object.keys(known.env ?? {}).join(', ')],
    ['Env file', known.envFile],
    ['Timeout', known.timeoutMs === undefined ? undefined : formatDuration(known.timeoutMs)],
  ];
}

function describe(job: JobDetail): string {
  const summary = fields([
    ['Job', String(job.id)],
    ['Name', job.name],
    ['State', stateCell(job.state)],
    ['Detail', describeJob(job)],
    ...payloadFields(job),
    ['Queue', `${job.queue}, ${job.priority} priority`],
    ['Worker', job.worker],
    ['Schedule', job.schedule],
    ['Due at', job.scheduledFor && formatTime(job.scheduledFor)],
    ['Batch', job.batch],
    ['Workflow', job.workflowId === null ? null : String(job.workflowId)],
    ['Needs', job.needs.join('; ')],
    ['Key', job.key],
    ['Subject', job.subject],
    ['Attempts', `${job.attempts} of ${job.maxAttempts}`],
    ['Exit code', job.exitCode === null ? null : String(job.exitCode)],
    ['Took', runTime(job)],
    ['Carry', job.carry === null ? null : JSON.stringify(job.carry).slice(0, 500)],
  ]);
  const journal = table(job.journal, [
    { title: 'WHEN', cell: (entry) => formatTime(entry.at) },
    { title: 'EVENT', cell: (entry) => EVENT_WORDS[entry.event] },
    { title: 'NOTE', cell: (entry) => entry.note ?? '' },
  ]);
  return `${summary}\n\n${journal}`;
}

export function registerShow(program: Command): void {
  const show = program
    .command('show')
    .description('show a job, why it waits, and its journal')
    .argument('<job>');
  act(withExamples(show, 'lull show 12', 'lull show 12 --json'), async ({ session, args, answer }) => {
    const job = await session.call('jobs.get', { id: parseJobId(args[0] ?? '') });
    answer(job, () => describe(job));
  });
}
