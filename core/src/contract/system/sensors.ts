import type { IdleReading, Power } from './activity.ts';

/** How a host perceives and holds its machine. The desktop app brings its own. */
export interface Sensors {
  idle: () => IdleReading;
  power: () => Power;
  /** Keeps the machine from sleeping until `release`, or until this process ends. `held` is false where that failed. */
  keepAwake: () => { held: () => boolean; release: () => void };
}
