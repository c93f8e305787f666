import type { Feature } from '../feature.ts';
import { trackJobTerms } from './job-terms.ts';

export const receiptListeners: Feature<unknown> = {
  setUp: ({ context }) => trackJobTerms(context),
};
