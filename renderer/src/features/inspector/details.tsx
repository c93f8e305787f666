import {
  describeAttempts,
  describeFallbackShell,
  describeProgress,
  describeUsage,
  formatCommand,
  formatTime,
  jobSpec,
  parsePayload,
  workflowDetail,
} from '@lull/core/internal/contract';
import type { CommandPayload, JobDetail } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { optionFacts } from '../../job-form/option-facts.tsx';
import { KINDS } from '../../job-form/job-kinds.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Code, Facts, Section } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';

const code = (text: string | null | undefined): ReactNode => (text ? <Code>{text}</Code> : null);
const json = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

/** A task in code has a kind of its own. */
const KIND_WORDS = new Map<string, string>(KINDS.map(([kind, label]) => [kind, label]));

interface Props {
  job: JobDetail;
  /** The shell that stands in for the job's own on this machine. */
  fallbackShell?: string | null | undefined;
}

function CommandFacts({
  payload,
  fallbackShell,
}: { payload: CommandPayload } & Omit<Props, 'job'>): ReactNode {
  return (
    <Facts
      facts={{
        Command: code(formatCommand(payload.command)),
        File: code(payload.file?.path),
        Line: code(payload.line),
        Folder: code(payload.cwd),
        ...optionFacts(payload),
        'Runs under': fallbackShell ? describeFallbackShell(fallbackShell) : null,
        PATH: code(payload.path),
      }}
    />
  );
}

function Payload({ job, fallbackShell }: Props): ReactNode {
  const { kind, payload } = job;
  const stored = parsePayload(job);
  const known = stored && { ...stored, out: job.outPath ?? stored.out };
  if (known && 'command' in known) return <CommandFacts payload={known} fallbackShell={fallbackShell} />;
  if (known) {
    const options = optionFacts({ ...known, method: null });
    return (
      <Facts facts={{ Request: code(`${known.method} ${known.url}`), Line: code(known.line), ...options }} />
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

export function Details({ job, fallbackShell }: Props): ReactNode {
  const hasCarry = job.carry !== null && job.carry !== undefined;
  return (
    <>
      <Section title="What it runs">
        <Payload job={job} fallbackShell={fallbackShell} />
      </Section>
      {hasCarry && (
        <Section title="Carried to its next run">
          <Code>{json(job.carry)}</Code>
        </Section>
      )}
      <Section title="Job">
        <Facts
          facts={{
            Kind: KIND_WORDS.get(job.kind) ?? job.kind,
            Queue: job.queue,
            Worker: job.worker,
            Priority: job.priority,
            Needs: job.needs.length > 0 ? job.needs.map((need, index) => <p key={index}>{need}</p>) : null,
            'Needs throughout':
              job.while.length > 0 ? job.while.map((need, index) => <p key={index}>{need}</p>) : null,
            Locks: job.lock.length > 0 ? job.lock.map((name) => <p key={name}>{name}</p>) : null,
            Attempts: describeAttempts(job),
            ...optionFacts({ backoffMs: job.backoffMs, onCrash: job.onCrash }),
            Key: code(job.key),
            Subject: code(job.subject),
            Batch: job.batch,
            Schedule: job.schedule,
            'Scheduled for': job.scheduledFor && formatTime(job.scheduledFor, job.zone),
            Added: formatTime(job.createdAt, job.zone),
            Ready: job.state === 'pending' ? formatTime(job.runAt, job.zone) : null,
            Started: job.startedAt && formatTime(job.startedAt, job.zone),
            Finished: job.finishedAt && formatTime(job.finishedAt, job.zone),
            Progress: job.progress && describeProgress(job.progress),
            ...describeUsage(job),
          }}
        />
      </Section>
    </>
  );
}
