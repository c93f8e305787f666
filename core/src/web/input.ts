import type { IncomingMessage } from 'node:http';
import { messageOf, type ErrorData } from '../contract/index.ts';

// The largest input is a file of a million characters, and JSON can spell one in six bytes.
export const MAX_INPUT_BYTES = 8_000_000;

type Read = { input: unknown } | { status: 400 | 413; error: ErrorData };

/** A request's body as JSON. An empty one is an empty object. */
export async function readInput(request: IncomingMessage): Promise<Read> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // The excess is read and dropped: a client that is cut off while it sends never sees the answer.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_INPUT_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_INPUT_BYTES) {
    const message = 'The request is larger than 8 MB.';
    return { status: 413, error: { code: 'invalid', message, hint: 'Send it in parts.' } };
  }
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
    return { input: text.trim() === '' ? {} : JSON.parse(text) };
  } catch (error) {
    const message = `The request is not JSON: ${messageOf(error)}.`;
    const hint = 'Send the input of the method as a JSON object, in UTF-8.';
    return { status: 400, error: { code: 'invalid', message, hint } };
  }
}
