import { z } from 'zod';
import { DAY } from '../format/duration.ts';
import { nothing, type MethodTable } from './method.ts';
import { count } from './schemas.ts';

/** The header that carries a call's idempotency key over HTTP. */
export const IDEMPOTENCY_HEADER = 'Idempotency-Key';

/** How many keys an engine keeps, and for how long. */
export const KEYS_KEPT = { count: 10_000, forMs: DAY } as const;

export const idempotencyMethods = {
  /** An engine that lacks this method ignores keys, so a change must not be sent to it twice. */
  'idempotency.limits': { input: nothing, output: z.object({ count, forMs: count }), reads: [] },
} satisfies MethodTable;
