import { z } from 'zod';
import { LullError } from '../base/errors.ts';
import { formatDuration, MINUTE } from '../format/duration.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, time } from '../protocol/schemas.ts';

/** The kinds of job that a remote queue sends to its workers. Its other jobs run on the engine's machine. */
export const REMOTE_KINDS: readonly string[] = ['command', 'http'];

export interface RemoteAddress {
  /** With no password, so that it can be shown. */
  url: string;
  password: string | null;
}

/** An error never quotes the text, because it may contain a password. */
export function parseRemote(text: string): RemoteAddress {
  const refuse = (why: string): LullError =>
    new LullError(
      'invalid',
      `The address of Redis ${why}.`,
      'Write it as redis://HOST:6379, or rediss://USER:PASSWORD@HOST:6379/0 with TLS. In a password, write @ / # ? % as %40 %2F %23 %3F %25.',
    );
  const url = URL.parse(text.trim());
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) throw refuse('cannot be read');
  if (url.search || url.hash || !/^(\/\d*)?$/.test(url.pathname))
    throw refuse('has more than a database number after its host');
  try {
    decodeURIComponent(url.username);
    const password = decodeURIComponent(url.password) || null;
    url.password = '';
    return { url: url.href.replace(/\/$/, ''), password };
  } catch {
    throw refuse('has a % that is not followed by a character code');
  }
}

const worker = z.object({
  /** Differs for each start of a worker. */
  id: z.string(),
  name: z.string(),
  /** `silent`: it has not reported for ten seconds. It is listed for a day. */
  state: z.enum(['working', 'stopping', 'silent']),
  running: count,
  slots: count,
  /** Its machine's load average over a minute, for each core. */
  load: z.number(),
  seenAt: time,
  /** It runs an older Lull, and is given no job with an option that it does not know. */
  outdated: z.boolean(),
  /** How far its clock is ahead of the engine's. Negative if it is behind, and 0 if they are within ten seconds. */
  clockAheadMs: z.int(),
});
export type RemoteWorker = z.infer<typeof worker>;

/** What the user should mend on a worker's machine, as sentences. */
export function describeWorkerFaults({ name, state, outdated, clockAheadMs }: RemoteWorker): string[] {
  if (state === 'silent') return [];
  const minutes = Math.round(Math.abs(clockAheadMs) / MINUTE);
  return [
    outdated && `${name} runs an older Lull, so it takes no job that has a newer option. Update it.`,
    minutes > 0 &&
      `The clock of ${name} is ${formatDuration(minutes * MINUTE)} ${clockAheadMs > 0 ? 'ahead' : 'behind'}.`,
  ].filter((fault) => fault !== false);
}

/** `off`: no engine is running. */
const remoteState = z.enum(['off', 'connecting', 'up', 'down']);
export type RemoteState = z.infer<typeof remoteState>;

/** A queue's connection to its workers. A queue keeps one to its former Redis while jobs remain there. */
const remote = z.object({
  queue: z.string(),
  url: z.string(),
  state: remoteState,
  /** While it is down: the cause and the fix. */
  problem: z.string().nullable(),
  /** Jobs that have been handed over and are not settled. */
  handedOver: count,
  workers: z.array(worker),
  /** Forged or replayed messages that this engine or one of its workers has refused. */
  refused: count,
  lastRefusal: z.string().nullable(),
});
export type Remote = z.infer<typeof remote>;

export const remoteMethods = {
  'remotes.list': { input: nothing, output: z.array(remote), reads: ['remotes', 'queues', 'refusals'] },
} satisfies MethodTable;
