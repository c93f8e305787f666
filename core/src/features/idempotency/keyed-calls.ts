import { AsyncLocalStorage } from 'node:async_hooks';
import { committing } from '../../catalog/events.ts';
import { LIMITS, LullError, tryOr, type ErrorData, type Reply } from '../../contract/index.ts';
import type { FeatureRuntime } from '../feature.ts';
import { digestInput, digestKey, sealReply, unsealReply } from './sealing.ts';
import { findKey, saveKey, type KeyRow } from './store.ts';

const KEY = new RegExp(`^[!-~]{1,${LIMITS.idempotencyKeyLength}}$`);

export const KEY_REUSED: ErrorData = {
  code: 'conflict',
  message: 'This idempotency key has been used with another method or input.',
  hint: 'Use a new key for each action.',
};

export const CUT_OFF: ErrorData = {
  code: 'conflict',
  message: 'An earlier try of this was cut off, and may have been done in whole or in part.',
  hint: 'Lull did not do it again. Look at the result before you repeat it.',
};

const NOT_KEPT: ErrorData = {
  code: 'conflict',
  message: 'This has already been done, and its answer was too large to keep.',
  hint: 'Lull did not do it again. Look at the result before you repeat it.',
};

function checkKey(key: unknown): asserts key is string {
  if (typeof key === 'string' && KEY.test(key)) return;
  throw new LullError(
    'invalid',
    `An idempotency key must be 1 to ${LIMITS.idempotencyKeyLength} ASCII characters, with no space.`,
    'Use a random UUID.',
  );
}

/** Makes a change once for each idempotency key, and answers a repeat with the first reply. */
export class KeyedCalls {
  readonly #runtime: FeatureRuntime;
  /** The calls that are in flight, and those whose reply could not be written, as on a full disk. */
  readonly #unsaved = new Map<string, { inputDigest: Buffer; reply: Promise<Reply> }>();
  /** Tells a handler's own commits from those of other work, which go on while it waits. */
  readonly #current = new AsyncLocalStorage<KeyRow>();
  #inFlight = 0;

  constructor(runtime: FeatureRuntime) {
    this.#runtime = runtime;
  }

  /** `handle` must not reject. Throws for a malformed key. */
  once(key: unknown, method: string, input: unknown, handle: () => Promise<Reply>): Promise<Reply> | Reply {
    checkKey(key);
    const row: KeyRow = {
      keyDigest: digestKey(key),
      inputDigest: digestInput(key, method, input),
      reply: null,
    };
    const earlier = this.#unsaved.get(key) ?? findKey(this.#runtime.context, row.keyDigest);
    if (!earlier) {
      const reply = this.#handle(row, handle).then((first) => this.#keep(key, row, first));
      this.#unsaved.set(key, { inputDigest: row.inputDigest, reply });
      return reply;
    }
    if (!earlier.inputDigest.equals(row.inputDigest)) return { error: KEY_REUSED };
    if (earlier.reply === null) return { error: CUT_OFF };
    return earlier.reply instanceof Promise ? earlier.reply : unsealReply(key, earlier.reply);
  }

  /** Each commit of the handler also stores the key, so no crash leaves a change without it. */
  async #handle(row: KeyRow, handle: () => Promise<Reply>): Promise<Reply> {
    const { catalog, context } = this.#runtime;
    const stopListening = catalog.on(committing, () => {
      if (this.#current.getStore() === row) saveKey(context, row);
    });
    this.#inFlight += 1;
    try {
      return await this.#current.run(row, handle);
    } finally {
      stopListening();
      // Before Node 24, tracking slows every promise of the process for as long as it is on.
      if (--this.#inFlight === 0) this.#current.disable();
    }
  }

  #keep(key: string, row: KeyRow, reply: Reply): Reply {
    const isSaved = tryOr(() => (this.#save(key, row, reply), true), false);
    if (isSaved || 'error' in reply) this.#unsaved.delete(key);
    return reply;
  }

  #save(key: string, row: KeyRow, reply: Reply): void {
    const { catalog, context } = this.#runtime;
    // A call that failed with nothing committed can be tried again. One that the disk or a stop ended was cut off.
    if ('error' in reply && (reply.error.code === 'unavailable' || !findKey(context, row.keyDigest))) return;
    const whole = sealReply(key, reply);
    const sealed = whole.length <= LIMITS.keptReplyBytes ? whole : sealReply(key, { error: NOT_KEPT });
    catalog.transact(() => saveKey(context, { ...row, reply: sealed }));
  }
}
