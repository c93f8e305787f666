import { isUtf8 } from 'node:buffer';
import {
  codeOf,
  describeError,
  formatRequest,
  LullError,
  messageOf,
  MINUTE,
  requestPayload,
  type RequestPayload,
} from '../../contract/index.ts';
import type { JobRun } from '../../queue/handlers.ts';
import type { Ending } from '../../queue/outcome.ts';
import { defineTask } from '../../queue/task.ts';
import { afterAwake } from '../../timers/clock.ts';
import type { TaskContext } from '../command/commands.ts';
import { readEnvFile } from '../../readers/env-file.ts';
import { describeTimeout } from '../keeper-client/protocol.ts';
import { maskText } from '../output/masker.ts';
import { OutputWriter } from '../output/output-writer.ts';
import { A_RESULT, MAX_RESULT_BYTES, toResult } from '../output/step-result.ts';
import { exchange, type OutgoingRequest } from './exchange.ts';
import { isSafeMethod, responseOutcome } from './response-outcome.ts';

const DEFAULT_TIMEOUT_MS = MINUTE;

export const requestTask = defineTask({
  kind: 'http',
  payload: requestPayload,
  name: formatRequest,
});

/** `${NAME}` must be set. An unset bare `$NAME` is left as it is, since keys and hashes contain dollars too. */
function fillHeader(name: string, value: string, variables: Map<string, string>): [string, string] {
  const filled = value.replace(
    /\$(?:\{(\w+)\}|(\w+))/g,
    (whole, braced: string | undefined, bare: string) => {
      const found = variables.get(braced ?? bare);
      if (found !== undefined || braced === undefined) return found ?? whole;
      const message = `The header ${name} names the variable ${braced}, which is not set.`;
      throw new LullError('invalid', message, "Add it to the job's env file.");
    },
  );
  if (!/[^\P{Cc}\t]/u.test(filled)) return [name, filled];
  throw new LullError(
    'invalid',
    `The header ${name} would hold a line break or control character.`,
    'Remove it.',
  );
}

interface Body {
  text: string | undefined;
  type?: string;
}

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

async function prepare(
  payload: RequestPayload,
  body: Body,
): Promise<{ request: OutgoingRequest; secrets: string[] }> {
  const fromFile = await readEnvFile(payload.envFile);
  const variables = new Map(Object.entries({ ...fromFile, ...payload.env }));
  const headers = (payload.headers ?? []).map(([name, value]) => fillHeader(name, value, variables));
  if (body.type && !headers.some(([name]) => /^content-type$/i.test(name)))
    headers.push(['Content-Type', body.type]);
  const request = { url: new URL(payload.url), method: payload.method, headers, body: body.text };
  return { request, secrets: Object.values(fromFile) };
}

async function perform(
  run: JobRun<RequestPayload>,
  request: OutgoingRequest,
  context: TaskContext,
  writer: OutputWriter,
): Promise<Ending> {
  const timeoutMs = run.payload.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const timeout = new AbortController();
  const cancelTimeout = afterAwake(context.clock, timeoutMs, () => timeout.abort());
  try {
    const response = await exchange(request, AbortSignal.any([run.signal, timeout.signal]));
    const { statusCode = 0, statusMessage = '', headers } = response;
    const status = `HTTP ${statusCode} ${statusMessage}`.trim();
    writer.write(Buffer.from(`${status}\n\n`));
    const kept: Buffer[] = [];
    let length = 0;
    for await (const chunk of response) {
      length += (chunk as Buffer).length;
      if (run.workflowId !== null && length <= MAX_RESULT_BYTES) kept.push(chunk as Buffer);
      writer.write(chunk as Buffer);
      context.onOutput();
    }
    const reason = headers.location
      ? `${status}. It points to ${headers.location}, so use that address`
      : status;
    const outcome = responseOutcome(statusCode, headers['retry-after'], reason, context.clock.now());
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
    return {
      type: 'retry',
      reason: `The request to ${request.url.host} failed: ${messageOf(error) || codeOf(error)}`,
      cause: { code: 'no-response', detail: codeOf(error) },
    };
  } finally {
    cancelTimeout();
  }
}

/** Sends a job's request. Its output is the status line and the body of the response. */
export async function runRequest(run: JobRun<RequestPayload>, context: TaskContext): Promise<Ending> {
  let prepared: Awaited<ReturnType<typeof prepare>>;
  try {
    prepared = await prepare(run.payload, bodyOf(run, context));
  } catch (error) {
    return { type: 'abandon', reason: describeError(error), cause: { code: 'bad-request' } };
  }
  const writer = new OutputWriter(context.files, run.runId, prepared.secrets);
  const ending = writer.finish(await perform(run, prepared.request, context, writer));
  return { ...ending, result: toResult(maskText(ending.result ?? '', prepared.secrets)) };
}
