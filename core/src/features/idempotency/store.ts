import { KEYS_KEPT } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';

export interface KeyRow {
  keyDigest: Buffer;
  inputDigest: Buffer;
  reply: Buffer | null;
}

export function findKey({ catalog }: QueueContext, keyDigest: Buffer): KeyRow | undefined {
  return catalog
    .sql<KeyRow>(
      'SELECT key_digest AS keyDigest, input_digest AS inputDigest, reply FROM idempotency_keys WHERE key_digest = ?',
    )
    .get(keyDigest);
}

/** Call inside a transaction. A reply that is stored is never replaced. */
export function saveKey({ catalog, now }: QueueContext, row: KeyRow): void {
  catalog
    .sql(
      `INSERT INTO idempotency_keys (key_digest, input_digest, at, reply) VALUES (:keyDigest, :inputDigest, :at, :reply)
       ON CONFLICT (key_digest) DO UPDATE SET reply = excluded.reply WHERE reply IS NULL AND excluded.reply NOT NULL`,
    )
    .run({ ...row, at: now() });
  catalog
    .sql('DELETE FROM idempotency_keys WHERE id <= (SELECT max(id) FROM idempotency_keys) - ?')
    .run(KEYS_KEPT.count);
}

export function pruneKeys({ catalog, now }: QueueContext): void {
  catalog.sql('DELETE FROM idempotency_keys WHERE at < ?').run(now() - KEYS_KEPT.forMs);
}
