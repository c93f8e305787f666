import type { IdleReading, Power } from './activity.ts';

/** Reads the machine's idle time and power source, and keeps it awake. The desktop app has its own implementation. */
export interface Sensors {
  idle: () => IdleReading;
  power: () => Power;
  /** Keeps the machine from sleeping until `release`, or until this process ends. `held` is false where that failed. */
  keepAwake: () => { held: () => boolean; release: () => void };
}
