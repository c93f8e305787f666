import type { Feature } from '../feature.ts';
import { rehearse } from './rehearse.ts';

export const rehearsalFeature = {
  api: { 'rehearsal.get': (runtime, given) => rehearse(runtime, given).result },
} satisfies Feature;
