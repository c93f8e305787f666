import { servesQueues, type Feature } from '../feature.ts';
import { noticeHandlers } from './api.ts';
import { startNotifier } from './notifier.ts';

export const noticesFeature = {
  start(runtime) {
    if (servesQueues(runtime)) startNotifier(runtime);
  },
  api: noticeHandlers,
} satisfies Feature;
