import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { codeOf, SECOND } from '../../../contract/index.ts';

const ANSWER_WITHIN_MS = 3 * SECOND;

/** Null if nobody listens there. The socket keeps no process alive, so wait for it only through `answerOf`. */
export async function connectLocal(path: string): Promise<Socket | null> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ECONNREFUSED'].includes(codeOf(error) ?? '')) return null;
    throw error;
  }
  return socket.on('error', () => {}).unref();
}

/** Rejects if `peer` stays silent. */
export function answerOf<Value>(peer: string, answer: PromiseLike<Value>): Promise<Value> {
  const { promise: silence, reject } = Promise.withResolvers<never>();
  // The extra turn reads an answer that came while this process was held up.
  const timeout = setTimeout(
    () => setImmediate(() => reject(new Error(`${peer} does not answer`))),
    ANSWER_WITHIN_MS,
  );
  return Promise.race([answer, silence]).finally(() => clearTimeout(timeout));
}
