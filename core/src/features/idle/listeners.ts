import { runsEnded } from '../../queue/events.ts';
import type { Feature } from '../feature.ts';
import { clockSetBack } from '../presence/events.ts';
import { countInIdleDrain, dateOpenDrainsBy } from './idle-drains.ts';
import { restartFuturePause } from './pause.ts';

export const idleListeners: Feature<unknown> = {
  setUp({ catalog, context }) {
    catalog.on(runsEnded, (runs) => countInIdleDrain(catalog, runs));
    catalog.on(clockSetBack, ({ now }) => {
      dateOpenDrainsBy(catalog, now);
      restartFuturePause(context, now);
    });
  },
};
