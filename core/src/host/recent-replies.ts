import { isUnanswered } from '../client/connection.ts';
import type { Reply } from '../contract/index.ts';
import { CUT_OFF, KEY_REUSED } from '../features/idempotency/keyed-calls.ts';
import { digestInput } from '../features/idempotency/sealing.ts';

const MAX_KEPT = 100;

/** Remembers in memory the replies to the latest keyed calls whose keys no catalog can keep. */
export class RecentReplies {
  readonly #calls = new Map<string, { inputDigest: Buffer; reply: Promise<Reply> }>();

  has(key: string): boolean {
    return this.#calls.has(key);
  }

  async once(key: string, method: string, input: unknown, send: () => Promise<Reply>): Promise<Reply> {
    const inputDigest = digestInput(key, method, input);
    const earlier = this.#calls.get(key);
    if (earlier) return earlier.inputDigest.equals(inputDigest) ? earlier.reply : { error: KEY_REUSED };

    const call = { inputDigest, reply: send() };
    this.#calls.set(key, call);
    for (const oldest of [...this.#calls.keys()].slice(0, -MAX_KEPT)) this.#calls.delete(oldest);
    const reply = await call.reply;
    if (isUnanswered(reply)) call.reply = Promise.resolve({ error: CUT_OFF });
    else if ('error' in reply) this.#calls.delete(key);
    return reply;
  }
}
