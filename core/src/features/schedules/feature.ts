import type { Feature } from '../feature.ts';
import { scheduleHandlers } from './api.ts';
import { missedHandlers } from './missed-api.ts';
import { startTicking } from './ticking.ts';

export const schedulesFeature = {
  catchUp: startTicking,
  api: { ...scheduleHandlers, ...missedHandlers },
} satisfies Feature;
