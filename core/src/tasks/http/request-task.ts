import { isUtf8 } from 'node:buffer';
import {
  codeOf,
  describeError,
  describeProfileProblem,
  formatBytes,
  formatRequest,
  LullError,
  messageOf,
  MINUTE,
  requestPayload,
  tryOr,
  type RequestPayload,
} from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { JobRun } from '../../queue/handlers.ts';
import type { Ending } from '../../queue/outcome.ts';
import { defineTask } from '../../queue/task.ts';
import { ActiveTime } from '../../timers/active-time.ts';
import { afterAwake } from '../../timers/clock.ts';
import type { TaskContext } from '../command/task-context.ts';
import { readEnvFile } from '../../readers/env-file.ts';
import { secretValues } from '../../readers/secret-values.ts';
import type { RunCheck } from '../expect/judge.ts';
import { describeTimeout, STOPPED_BEFORE_START } from '../keeper-client/protocol.ts';
import { maskText } from '../output/masker.ts';
import { OutputWriter } from '../output/output-writer.ts';
import { A_RESULT, MAX_RESULT_BYTES, toResult } from '../output/step-result.ts';
import { withNote } from '../output/with-note.ts';
import type { ProfileReading } from '../profile/read-profile.ts';
import { stageInEngine } from '../staging/finish-staging.ts';
import { planStaging } from '../staging/plan-staging.ts';
import type { Staging } from '../keeper-client/staging.ts';
import { isUntrusted, pingAuthorities, TRUST_HINT } from './authorities.ts';
import { buildRequest, encodeForAddress, type Body } from './build-request.ts';
import { exchange, isFinal } from './exchange.ts';
import { judgeRequest } from './judge-request.ts';
import { chooseProxy, type NetworkVariables } from './proxy.ts';
import type { OutgoingRequest } from './redirect.ts';
import { readBody } from './response-body.ts';
import { isSafeMethod, responseOutcome } from './response-outcome.ts';
import { saveBody, UnsavedBody } from './save-body.ts';

const DEFAULT_TIMEOUT_MS = MINUTE;

export const requestTask = defineTask({
  kind: 'http',
  payload: requestPayload,
  name: formatRequest,
});

/** A result that is a string is sent as its text, and any other as JSON. */
function bodyOf({ payload, runId, workflowId }: JobRun<RequestPayload>, { results }: TaskContext): Body {
  if (payload.bodyFrom === undefined || workflowId === null) return { text: payload.body };
  const json = results({ runId, workflowId }).get(payload.bodyFrom);
  if (json === undefined || json === 'null') {
    throw new LullError(
      'invalid',
      `Step "${payload.bodyFrom}" has no result to send.`,
      `It must end before this one, and give ${A_RESULT}.`,
    );
  }
  return json.startsWith('"')
    ? { text: JSON.parse(json) as string }
    : { text: json, type: 'application/json' };
}

interface Prepared {
  request: OutgoingRequest;
  variables: NetworkVariables;
  secrets: string[];
  note: string | null;
  staging: Staging | undefined;
  onSending?: (() => void) | undefined;
}

async function prepare(
  run: JobRun<RequestPayload>,
  context: TaskContext,
  { variables: login, profile, umask }: ProfileReading,
): Promise<Prepared> {
  const body = bodyOf(run, context);
  const fromFile = await readEnvFile(run.payload.envFile, BRIEFLY);
  const job = { ...fromFile, ...run.payload.env };
  const request = buildRequest(run.payload, body, new Map(Object.entries(job)));
  const secrets = secretValues(fromFile).flatMap((value) => [value, encodeForAddress(value)]);
  if (request.url.protocol === 'https:') await pingAuthorities({ ...login, ...job });
  const note = describeProfileProblem(profile);
  const staging = await planStaging(run.payload, umask);
  return { request, variables: { login, job }, secrets: [...new Set(secrets)], note, staging };
}

/** Why a request got no response. */
export function describeFailure(
  error: unknown,
  { request: { url }, variables }: Pick<Prepared, 'request' | 'variables'>,
): string {
  if (error instanceof LullError) return describeError(error);
  const proxy = tryOr(() => chooseProxy(url, variables), null);
  const route = proxy ? ` through the proxy ${proxy.host}` : '';
  const fix = isUntrusted(codeOf(error)) ? `. ${TRUST_HINT}` : '';
  // Node's own advice names a flag of Node's.
  const cause = messageOf(error).replace(/; if the root CA.*/, '') || codeOf(error);
  return `The request to ${url.host}${route} failed: ${cause}${fix}`;
}

async function perform(
  run: JobRun<RequestPayload>,
  prepared: Prepared,
  context: TaskContext,
  writer: OutputWriter,
  onBody?: (chunk: Buffer) => void,
): Promise<Ending> {
  const { request, variables, onSending, staging } = prepared;
  const timeoutMs = run.payload.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const timeout = new AbortController();
  const startTimeout = (): (() => void) => afterAwake(context.clock, timeoutMs, () => timeout.abort());
  let cancelTimeout = startTimeout();
  const signal = AbortSignal.any([run.signal, timeout.signal]);
  try {
    const response = await exchange(request, { signal, variables, clock: context.clock, onSending });
    const { statusCode = 0, statusMessage = '', headers } = response;
    const status = `HTTP ${statusCode} ${statusMessage}`.trim();
    writer.write(Buffer.from(`${status}\n\n`));
    const reason = headers.location
      ? `${status}. It points to ${headers.location}, so use that address`
      : status;
    const judge = (): ReturnType<typeof responseOutcome> =>
      responseOutcome(statusCode, headers, reason, context.clock.now());
    let length = 0;
    if (staging && judge().type === 'done') {
      for await (const chunk of saveBody(readBody(response, signal, staging.path), staging)) {
        length += chunk.length;
        onBody?.(chunk);
        if (run.payload.timeoutMs !== undefined) continue;
        // A download may be of any size, so the default limit is on its silence.
        cancelTimeout();
        cancelTimeout = startTimeout();
      }
      writer.write(Buffer.from(`Received ${formatBytes(length)} for ${staging.path}\n`));
      return judge();
    }
    const kept: Buffer[] = [];
    for await (const chunk of readBody(response, signal)) {
      length += chunk.length;
      if (run.workflowId !== null && length <= MAX_RESULT_BYTES) kept.push(chunk);
      onBody?.(chunk);
      writer.write(chunk);
      context.onOutput();
    }
    const outcome = judge();
    if (outcome.type !== 'done') return { ...outcome, cause: { code: 'http-status', detail: statusCode } };
    if (run.workflowId === null) return outcome;
    const body = Buffer.concat(kept);
    if (length <= MAX_RESULT_BYTES && isUtf8(body)) return { ...outcome, result: body.toString() };
    return { ...outcome, reason: `The response is not ${A_RESULT}, so the step has no result` };
  } catch (error) {
    if (run.signal.aborted) {
      // The server may have acted on it, so the job's on-crash rule decides whether to send it again.
      const type = isSafeMethod(request.method) ? 'interrupted' : 'lost';
      return { type, reason: 'Lull stopped before the response arrived' };
    }
    if (timeout.signal.aborted) return describeTimeout(timeoutMs);
    if (error instanceof UnsavedBody)
      return { type: 'retry', reason: error.message, cause: { code: 'result' } };
    return {
      type: isFinal(error) ? 'abandon' : 'retry',
      reason: describeFailure(error, prepared),
      cause: { code: 'no-response', detail: codeOf(error) },
    };
  } finally {
    cancelTimeout();
  }
}

/** Sends a job's request. Its output is the status line and the body of the response unless that is saved. */
export async function runRequest(
  run: JobRun<RequestPayload>,
  context: TaskContext,
  runCheck: RunCheck,
  onSending?: () => void,
): Promise<Ending> {
  const reading = await context.login.forRun(run);
  if (!reading) return STOPPED_BEFORE_START;
  let prepared: Prepared;
  try {
    prepared = await prepare(run, context, reading);
  } catch (error) {
    if (error instanceof HungMountError) throw error;
    return { type: 'abandon', reason: describeError(error), cause: { code: 'bad-request' } };
  }
  const { clock } = context;
  const { staging } = prepared;
  return judgeRequest(run, {
    clock,
    secrets: prepared.secrets,
    runCheck,
    saved: staging && { result: stageInEngine(context, run.runId, staging), file: staging.file },
    send: (onBody) => send(run, { ...prepared, onSending }, context, onBody),
  });
}

async function send(
  run: JobRun<RequestPayload>,
  prepared: Prepared,
  context: TaskContext,
  onBody?: (chunk: Buffer) => void,
): Promise<Ending> {
  const writer = new OutputWriter(context.files, run.runId, prepared.secrets);
  if (run.payload.before !== undefined) writer.append('run');
  const activeTime = new ActiveTime(context.clock);
  const performed = await perform(run, prepared, context, writer, onBody).finally(() => activeTime.stop());
  const ending = withNote(writer.finish({ ...performed, activeMs: activeTime.read() }), prepared.note);
  return { ...ending, result: toResult(maskText(ending.result ?? '', prepared.secrets)) };
}
