import { createHmac, timingSafeEqual } from 'node:crypto';
import { MESSAGES, type Message, type MessageType } from './messages.ts';

const SIGNATURE_LENGTH = 64;

/** Signs one queue's messages with HMAC-SHA256. A message of another type or queue does not pass. */
export class Seal {
  readonly #key: string;
  readonly #queue: string;

  constructor(key: string, queue: string) {
    this.#key = key;
    this.#queue = queue;
  }

  close<Type extends MessageType>(type: Type, message: Message<Type>): string {
    const json = JSON.stringify(message);
    return this.#sign(type, json) + json;
  }

  /** Null for anything that a holder of the key did not write. Nothing is parsed before that is known. */
  open<Type extends MessageType>(type: Type, sealed: unknown): Message<Type> | null {
    if (typeof sealed !== 'string') return null;
    const json = sealed.slice(SIGNATURE_LENGTH);
    const [given, right] = [
      Buffer.from(sealed.slice(0, SIGNATURE_LENGTH)),
      Buffer.from(this.#sign(type, json)),
    ];
    if (given.length !== right.length || !timingSafeEqual(given, right)) return null;
    return (MESSAGES[type].safeParse(JSON.parse(json)).data ?? null) as Message<Type> | null;
  }

  #sign(type: MessageType, json: string): string {
    return createHmac('sha256', this.#key)
      .update(`lull 1\n${type}\n${this.#queue}\n`)
      .update(json)
      .digest('hex');
  }
}
