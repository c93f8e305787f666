import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Reply } from '../../contract/index.ts';

// An input or a reply can hold a password, and would outlast the job or schedule that it belongs to. So what is stored
// depends on the idempotency key, which only the client has.

const CIPHER = 'aes-256-gcm';
const [IV_BYTES, TAG_BYTES] = [12, 16];

const derive = (key: string, text: string): Buffer => createHmac('sha256', key).update(text).digest();

function sortKeys(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function digestKey(key: string): Buffer {
  return derive(key, 'key');
}

/** The order of an object's keys makes no difference. */
export function digestInput(key: string, method: string, input: unknown): Buffer {
  return derive(key, JSON.stringify([method, input ?? {}], sortKeys));
}

export function sealReply(key: string, reply: Reply): Buffer {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, derive(key, 'reply'), iv);
  const body = Buffer.concat([cipher.update(deflateSync(JSON.stringify(reply))), cipher.final()]);
  return Buffer.concat([iv, cipher.getAuthTag(), body]);
}

export function unsealReply(key: string, sealed: Buffer): Reply {
  const decipher = createDecipheriv(CIPHER, derive(key, 'reply'), sealed.subarray(0, IV_BYTES));
  decipher.setAuthTag(sealed.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
  const body = Buffer.concat([decipher.update(sealed.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]);
  return JSON.parse(inflateSync(body).toString()) as Reply;
}
