import {
  commandPayload,
  formatCommand,
  formatDuration,
  formatTime,
  jobSpec,
  requestPayload,
  workflowDetail,
} from '@lull/core/internal/contract';
import type { CommandPayload, JobDetail, RequestPayload } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { Code, Facts, Section } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';

const code = (text: string | null | undefined): ReactNode => (text ? <Code>{text}</Code> : null);
const json = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

function surroundings({
  env = {},
  envFile,
  timeoutMs,
}: CommandPayload | RequestPayload): Record<string, ReactNode> {
  return {
    Variables: code(
      Object.entries(env)
        .map((pair) => pair.join('='))
        .join('\n'),
    ),
    'Env file': code(envFile),
    Timeout: timeoutMs && formatDuration(timeoutMs),
  };
}

function Payload({ job: { kind, payload } }: { job: JobDetail }): ReactNode {
  const command = kind === 'command' && commandPayload.safeParse(payload).data;
  if (command) {
    return (
      <Facts
        facts={{
          Command: code(formatCommand(command.command)),
          File: code(command.file?.path),
          Folder: code(command.cwd),
          Shell: code(command.shell),
          'Standard input': code(command.stdin),
          ...surroundings(command),
          PATH: code(command.path),
        }}
      />
    );
  }
  const request = kind === 'http' && requestPayload.safeParse(payload).data;
  if (request) {
    const headers = request.headers?.map((pair) => pair.join(': ')).join('\n');
    return (
      <Facts
        facts={{
          Request: code(`${request.method} ${request.url}`),
          Headers: code(headers),
          Body: code(request.body),
          ...surroundings(request),
        }}
      />
    );
  }
  const batch = kind === 'batch' && jobSpec.pick({ batch: true }).loose().safeParse(payload).data?.batch;
  if (batch)
    return (
      <Facts facts={{ 'A pass over': <Link onPress={() => goTo('Batches', { batch })}>{batch}</Link> }} />
    );
  const definition = payload instanceof Object && 'definition' in payload && payload.definition;
  const workflow =
    kind === 'workflow' && workflowDetail.pick({ name: true, source: true }).safeParse(definition).data;
  if (workflow) {
    const { name, source } = workflow;
    return (
      <div className="flex flex-col gap-2">
        <Facts facts={{ 'Starts workflow': name, Folder: code(source?.cwd) }} />
        {code(source?.text)}
      </div>
    );
  }
  return <Code>{json(payload)}</Code>;
}

export function Details({ job }: { job: JobDetail }): ReactNode {
  const hasCarry = job.carry !== null && job.carry !== undefined;
  return (
    <>
      <Section title="Payload">
        <Payload job={job} />
      </Section>
      <Section title="Carry">
        {hasCarry ? (
          <Code>{json(job.carry)}</Code>
        ) : (
          <p className="text-muted">Nothing is carried to its next run.</p>
        )}
      </Section>
      <Section title="Job">
        <Facts
          facts={{
            Kind: job.kind,
            Queue: job.queue,
            Worker: job.worker,
            Priority: job.priority,
            Needs: job.needs.length > 0 ? job.needs.map((need, index) => <p key={index}>{need}</p>) : null,
            Attempts: `${job.attempts} of ${job.maxAttempts}`,
            'After a crash': job.onCrash === 'rerun' ? 'runs again' : 'fails',
            Key: code(job.key),
            Subject: code(job.subject),
            Batch: job.batch,
            Schedule: job.schedule,
            'Scheduled for': job.scheduledFor && formatTime(job.scheduledFor),
            Added: formatTime(job.createdAt),
            Ready: job.state === 'pending' ? formatTime(job.runAt) : null,
            Started: job.startedAt && formatTime(job.startedAt),
            Finished: job.finishedAt && formatTime(job.finishedAt),
          }}
        />
      </Section>
    </>
  );
}
