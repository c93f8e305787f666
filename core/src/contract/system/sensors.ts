import type { IdleReading, Power } from './activity.ts';

/** A request that the machine stays awake, until `release` or until this process ends. */
export interface KeepAwake {
  held: () => boolean;
  /** Why the system does not grant it, as a sentence. Null while it is held, or still being asked for. */
  refusal?: () => string | null;
  /** Resolves once the system has granted or refused it. Left out if that is known at once. */
  answered?: Promise<void>;
  release: () => void;
}

/** Reads the machine's idle time, power and network, and keeps it awake. A host may bring its own. */
export interface Sensors {
  idle: () => IdleReading;
  power: () => Power;
  /** The battery's charge in percent. Null if there is none, or it cannot be read. */
  charge: () => number | null;
  /** Whether the connection in use is metered. Null if unknown. It never rejects. */
  metered: () => Promise<boolean | null>;
  keepAwake: () => KeepAwake;
}
