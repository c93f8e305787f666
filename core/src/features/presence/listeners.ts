import { engineClosing } from '../../queue/events.ts';
import type { Feature } from '../feature.ts';
import { Presence } from './presence.ts';

export const presenceListeners: Feature<unknown> = {
  setUp(runtime) {
    runtime.catalog.on(engineClosing, () => runtime.get(Presence).stop());
  },
};
