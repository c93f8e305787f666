import { createHmac, timingSafeEqual } from 'node:crypto';
import { MESSAGES, type Message, type MessageType } from './messages.ts';

const SIGNATURE_LENGTH = 64;

/** Signs one queue's messages with HMAC-SHA256. A signature is not valid for another type or queue. */
export class Signer {
  readonly #key: string;
  readonly #queue: string;

  constructor(key: string, queue: string) {
    this.#key = key;
    this.#queue = queue;
  }

  sign<Type extends MessageType>(type: Type, message: Message<Type>): string {
    const json = JSON.stringify(message);
    return this.#signature(type, json) + json;
  }

  /** Returns null unless a holder of the key wrote the message. The signature is checked before anything is parsed. */
  verify<Type extends MessageType>(type: Type, signed: unknown): Message<Type> | null {
    if (typeof signed !== 'string') return null;
    const json = signed.slice(SIGNATURE_LENGTH);
    const given = Buffer.from(signed.slice(0, SIGNATURE_LENGTH));
    const expected = Buffer.from(this.#signature(type, json));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
    return (MESSAGES[type].safeParse(JSON.parse(json)).data ?? null) as Message<Type> | null;
  }

  #signature(type: MessageType, json: string): string {
    return createHmac('sha256', this.#key)
      .update(`lull 1\n${type}\n${this.#queue}\n`)
      .update(json)
      .digest('hex');
  }
}
