import type { JobChange } from '../../queue/events.ts';
import type { FailureCause } from '../../queue/outcome.ts';
import type { DeliveryFailure } from '../notices/events.ts';
import { DELIVERY_KEY_PREFIX } from '../notices/pending.ts';
import type { PingFailure } from '../pings/events.ts';
import type { LogEvent } from './engine-log.ts';

const CAUSES: Record<FailureCause['code'], string> = {
  timeout: 'it timed out',
  memory: 'it ran out of memory',
  signal: 'a signal ended it',
  'no-program': 'a program was not found',
  'no-folder': 'its folder does not exist',
  'not-executable': 'its program may not be run',
  'not-started': 'it could not be started',
  'env-file': 'its env file is missing or invalid',
  'bad-request': 'its env file, headers or body could not be used',
  'no-response': 'its request got no complete response',
  'http-status': 'the server returned an error status',
  'step-result': 'its LULL_OUTPUT file could not be used',
  survivors: 'one of its processes could not be ended',
  hook: 'its before hook failed',
  expectation: 'it did not meet an expectation',
  flush: 'its writes could not be flushed to disk',
  result: 'its result could not be written or put in place',
  lost: 'its run was lost, as in a crash',
};

/** The form of a signal's name, a system error's code and an HTTP status. */
const DETAIL = /^(?:[A-Z][A-Z\d_]{1,40}|\d{3})$/;

/** A keeper of another version may report the cause, so a code or a detail that is not recognised is left out. */
function describeFailure(cause: FailureCause | undefined): { words: string; fields: LogEvent['fields'] } {
  if (!cause || !Object.hasOwn(CAUSES, cause.code)) return { words: '', fields: {} };
  const detail = DETAIL.test(String(cause.detail)) ? cause.detail : undefined;
  const words = `: ${CAUSES[cause.code]}${detail === undefined ? '' : ` (${detail})`}`;
  return { words, fields: { cause: cause.code, detail } };
}

const pointTo = (id: number): string => ` For details, run lull show ${id}.`;

export const deliversNotice = (key: string | null): boolean => key?.startsWith(DELIVERY_KEY_PREFIX) ?? false;

/** The job's name and reason are left out: a name is the command by default, and a reason can quote anything. */
export function jobFailed(
  { id, key, schedule, batch, workflowId, cause }: JobChange,
  exitCode: number | null,
): LogEvent {
  const owner =
    (schedule !== null && ` of schedule "${schedule}"`) ||
    (batch !== null && ` of batch "${batch}"`) ||
    (workflowId !== null && ` of workflow ${workflowId}`) ||
    (deliversNotice(key) && ', which delivers a notice,') ||
    '';
  const { words, fields } = describeFailure(cause);
  const exit = exitCode === null ? '' : ` with exit code ${exitCode}`;
  return {
    level: 'warning',
    event: 'job.failed',
    message: `Job ${id}${owner} failed${exit}${words}.${exit && !words ? '' : pointTo(id)}`,
    fields: { job: id, exitCode, ...fields, schedule, batch, workflow: workflowId },
    subject: owner || String(id),
  };
}

/** The error is left out, since it can quote the server or the command. */
export function noticeNotSent({ noticeId, channel, isFinal, cause }: DeliveryFailure): LogEvent {
  const { words, fields } = describeFailure(cause);
  const next = isFinal ? '' : ' Lull will try again.';
  return {
    level: 'warning',
    ...(isFinal ? { event: 'notice.failed' } : { event: 'notice.delayed' }),
    message: `Notice ${noticeId} did not reach the channel "${channel}"${words}.${next} For details, run lull notices.`,
    fields: { notice: noticeId, channel, ...fields },
    subject: channel,
  };
}

export function pingNotSent({ jobId, batch, isFinal, cause }: PingFailure): LogEvent {
  const { words, fields } = describeFailure(cause);
  const whose = jobId === null ? `batch "${batch}"` : `job ${jobId}`;
  return {
    level: 'warning',
    ...(isFinal ? { event: 'ping.failed' } : { event: 'ping.delayed' }),
    message: `A ping of ${whose} did not arrive${words}.${isFinal ? '' : ' Lull will try again.'} For details, run lull attention.`,
    fields: { job: jobId ?? undefined, batch: batch ?? undefined, ...fields },
    subject: batch ?? 'job',
  };
}

export function noticeDelayed(id: number, cause: FailureCause | undefined): LogEvent {
  const { words, fields } = describeFailure(cause);
  return {
    level: 'warning',
    event: 'notice.delayed',
    message: `Job ${id} could not deliver a notice${words}. It will try again.${pointTo(id)}`,
    fields: { job: id, ...fields },
  };
}
