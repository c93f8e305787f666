import type { Power, Sensors } from '../../contract/index.ts';

/** Processor time since the boot, in ticks of 10 ms. */
export interface CpuSample {
  cores: number;
  busy: number;
  /** The part used by the sampled processes and their descendants. */
  own: number;
}

export interface Hardware {
  readPower: () => Power;
  /** The battery's charge in percent. Null if there is none, or it cannot be read. */
  readCharge: () => number | null;
  /** Whether the connection in use is metered. Null if unknown. */
  readMetered: () => Promise<boolean | null>;
  /** `roots` are the ids of Lull's own processes. Null if unknown. */
  sampleCpu: (roots: number[]) => CpuSample | null;
  /** Whether the machine is connected to a network. It sends nothing. */
  hasNetwork: () => boolean;
  inhibitSleep: Sensors['keepAwake'];
  hasDisplay: (env: NodeJS.ProcessEnv) => boolean;
}
