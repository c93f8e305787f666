import { IDEMPOTENCY_KEYS } from './idempotency-keys.ts';

export const FORMAT_7 = [IDEMPOTENCY_KEYS].join('\n');
