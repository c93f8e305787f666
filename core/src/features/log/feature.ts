import type { Feature } from '../feature.ts';
import { listLog } from './reader.ts';

export const logFeature = {
  api: { 'log.list': ({ owner }, input) => listLog(owner.home, input) },
} satisfies Feature;
