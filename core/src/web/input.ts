import type { IncomingMessage } from 'node:http';
import {
  findExcess,
  LIMITS,
  messageOf,
  requestTooLarge,
  toErrorData,
  type ErrorData,
} from '../contract/index.ts';

type ParsedInput = { input: unknown } | { status: 400 | 413; error: ErrorData };

/** Resolves to null as soon as the body is too large. */
function readBody(request: IncomingMessage): Promise<Buffer | null> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    // The excess is read and dropped: a client that is disconnected while it sends never sees the response.
    request.on('data', (chunk: Buffer) => {
      if ((bytes += chunk.length) <= LIMITS.requestBytes) return void chunks.push(chunk);
      chunks.length = 0;
      resolve(null);
    });
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

/** A request's body as JSON. An empty one is an empty object. */
export async function readInput(request: IncomingMessage): Promise<ParsedInput> {
  const body = await readBody(request);
  if (!body) return { status: 413, error: toErrorData(requestTooLarge()) };
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(body);
    const excess = findExcess(text);
    if (excess) return { status: 413, error: toErrorData(excess) };
    return { input: text.trim() === '' ? {} : JSON.parse(text) };
  } catch (error) {
    const message = `The request is not JSON: ${messageOf(error)}.`;
    const hint = 'Send the input of the method as a JSON object, in UTF-8.';
    return { status: 400, error: { code: 'invalid', message, hint } };
  }
}
