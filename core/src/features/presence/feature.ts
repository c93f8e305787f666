import { SECOND } from '../../contract/index.ts';
import type { Feature } from '../feature.ts';
import { SleepMonitor } from './sleep-monitor.ts';

export const presenceFeature = {
  catchUp(runtime, recovery) {
    if (recovery.error) runtime.get(SleepMonitor).recoverUntilDone('start', SECOND);
  },
  start: (runtime) => runtime.get(SleepMonitor).start(),
} satisfies Feature;
