import type { IncomingMessage } from 'node:http';
import { codeOf, FORMAT_WORDS, guessFormat, hideAddress, messageOf, tryOr } from '../../contract/index.ts';
import { buildRequest } from '../../tasks/http/build-request.ts';
import { exchange, isFinal } from '../../tasks/http/exchange.ts';
import type { OutgoingRequest } from '../../tasks/http/redirect.ts';
import { describeFailure } from '../../tasks/http/request-task.ts';
import { readBody } from '../../tasks/http/response-body.ts';
import { responseOutcome } from '../../tasks/http/response-outcome.ts';
import { MASK } from '../../tasks/output/masker.ts';
import { clip, plainText } from '../../tasks/output/tail.ts';
import { toSentence, type AttemptFailure, type AttemptParts } from './attempt.ts';
import type { ChannelRow } from './channels.ts';
import type { Message } from './messages.ts';

const ANSWER_BYTES = 16_000;
const EXCERPT_LENGTH = 160;
/** A shorter part in the middle of a path is a word such as `webhooks`. */
const TOKEN_LENGTH = 9;
/** A Teams connector reports a failure in the body of a 200. */
const TEAMS_ERROR = /Teams endpoint returned HTTP error (\d{3})/i;

/** A server's answer can quote the address that it was sent to. */
function hideSecrets(text: string, url: URL): string {
  const segments = url.pathname.split('/').filter(Boolean);
  const secrets = [
    ...segments.filter(
      (part) => part.length >= TOKEN_LENGTH || (part === segments.at(-1) && part !== 'message'),
    ),
    ...[...url.searchParams].flatMap(([name, value]) => (name === 'wait' ? [] : value)),
    url.username,
    url.password,
  ]
    .flatMap((part) => [part, encodeURIComponent(part), tryOr(() => decodeURIComponent(part), part)])
    .filter((part) => part.length > 2)
    .sort((a, b) => b.length - a.length);
  const shownHost = hideAddress(url.href).split('/')[2]?.replace(/:\d+$/, '') ?? '';
  return secrets.reduce(
    (rest, secret) => rest.replaceAll(secret, MASK),
    text.replaceAll(url.hostname, shownHost),
  );
}

async function readAnswer(response: IncomingMessage, signal: AbortSignal): Promise<string> {
  let answer = Buffer.alloc(0);
  try {
    for await (const chunk of readBody(response, signal)) {
      answer = Buffer.concat([answer, chunk]);
      if (answer.length >= ANSWER_BYTES) break;
    }
  } catch {
    // The status has already said whether the notice was taken.
  }
  return answer.toString();
}

/** The service's own explanation. A web page has none that fits a line. */
function explanationIn(answer: string): string {
  const fields = tryOr(() => JSON.parse(answer) as Record<string, unknown> | null, null);
  const said = [fields?.errorDescription, fields?.message, fields?.error].find(
    (each) => typeof each === 'string',
  );
  return /^\s*</.test(answer)
    ? ''
    : plainText(said ?? answer)
        .replace(/\s+/g, ' ')
        .trim();
}

function adviceFor({ format, target }: ChannelRow, status: number): string {
  const guessed = guessFormat(target);
  if (status < 400) return ' It redirects, so use the address that it points to.';
  if (format === 'webhook' && guessed !== 'json' && guessed !== 'slack')
    return ` ${FORMAT_WORDS[guessed]} needs its own format, so add this address as a channel.`;
  if ([401, 403, 404, 410].includes(status)) return ' Check the address and its token.';
  return status === 400 && format !== 'webhook' ? " Check the channel's format." : '';
}

/** Sends one message to a channel's address. Null if it was taken. */
export async function postNotice(
  channel: ChannelRow,
  { body, type, headers, query = {} }: Message,
  { clock, login, signal }: AttemptParts,
): Promise<AttemptFailure | null> {
  let request: OutgoingRequest;
  try {
    const payload = { url: channel.target, method: 'POST', headers } as const;
    request = buildRequest(payload, { text: body, type }, new Map(Object.entries(login)));
  } catch (error) {
    return { error: `${messageOf(error)} Set it in your login profile.`, isFinal: true };
  }
  const { url } = request;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const variables = { login, job: {} };
  try {
    const response = await exchange(request, { clock, signal, variables });
    const answer = await readAnswer(response, signal);
    const status = Number(
      (channel.format === 'teams' && TEAMS_ERROR.exec(answer)?.[1]) || response.statusCode,
    );
    const outcome = responseOutcome(status, response.headers, '', clock.now());
    if (outcome.type === 'done') return null;
    const said = clip(hideSecrets(explanationIn(answer), url), EXCERPT_LENGTH);
    return {
      error:
        toSentence(`The server answered HTTP ${status}${said && `: ${said}`}`) + adviceFor(channel, status),
      isFinal: outcome.type !== 'retry',
      afterMs: outcome.type === 'retry' ? outcome.afterMs : undefined,
      cause: { code: 'http-status', detail: status },
    };
  } catch (error) {
    signal.throwIfAborted();
    return {
      error: toSentence(hideSecrets(describeFailure(error, { request, variables }), url)),
      isFinal: isFinal(error),
      cause: { code: 'no-response', detail: codeOf(error) },
    };
  }
}
