import { KEYS_KEPT } from '../../contract/index.ts';
import type { Feature } from '../feature.ts';
import { pruneKeys } from './store.ts';

export const idempotencyFeature = {
  prune: async ({ context }) => pruneKeys(context),
  api: { 'idempotency.limits': () => KEYS_KEPT },
} satisfies Feature;
