import { onHungMountsChange } from '../../platform/user-files/hung-mounts.ts';
import { engineClosing } from '../../queue/events.ts';
import type { Feature } from '../feature.ts';
import { mountChanged } from './events.ts';

/** Tells the clients when a mount stops or starts answering, and starts the jobs that waited for it. */
export const mountsFeature = {
  setUp({ catalog, runner }) {
    const stopListening = onHungMountsChange((mount, isHung) => {
      if (!catalog.db.open) return stopListening();
      for (const topic of ['status', 'jobs', 'activity'] as const) catalog.mark(topic);
      catalog.emit(mountChanged, { mount, isHung });
      runner.wake();
    });
    catalog.on(engineClosing, stopListening);
  },
} satisfies Feature;
