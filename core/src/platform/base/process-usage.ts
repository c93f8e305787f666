import type { ProcessEntry } from './process-listing.ts';

export interface ProcessUsage extends ProcessEntry {
  /** With that of the children that it has waited for, where the system counts them. */
  cpuMs: number;
  residentBytes: number;
}

export interface MemoryUse {
  residentBytes: number;
  /** What the system cannot simply drop, so without mapped files, and with what is swapped out. */
  heldBytes: number;
}
