import { servesQueues, type Feature } from '../feature.ts';
import { noticeHandlers } from './api.ts';
import { startNotifier } from './notifier.ts';
import { NoticeSender } from './sender.ts';

export const noticesFeature = {
  catchUp: (runtime) => (servesQueues(runtime) ? undefined : runtime.get(NoticeSender).sendWaiting()),
  start(runtime) {
    if (!servesQueues(runtime)) return;
    runtime.get(NoticeSender).start();
    startNotifier(runtime);
  },
  api: noticeHandlers,
} satisfies Feature;
