import { runsEnded } from '../../queue/events.ts';
import type { Feature } from '../feature.ts';
import { countInIdleDrain } from './idle-drains.ts';

export const idleListeners: Feature<unknown> = {
  setUp({ catalog }) {
    catalog.on(runsEnded, (runs) => countInIdleDrain(catalog, runs));
  },
};
