import { SECOND } from '../../contract/index.ts';
import type { Feature } from '../feature.ts';
import { SleepMonitor } from './sleep-monitor.ts';

export const presenceFeature = {
  catchUp(runtime, recovery) {
    if (recovery.error) runtime.get(SleepMonitor).recoverUntilDone('start', SECOND);
  },
  start(runtime) {
    const { sensors, env } = runtime.owner;
    runtime.get(SleepMonitor).start();
    // A host that reads idleness in its own way also brings its own news of sleep.
    if (!sensors?.idle) runtime.get(SleepMonitor).watchSystem(env);
  },
} satisfies Feature;
