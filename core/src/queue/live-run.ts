import type { HookName, Progress } from '../contract/index.ts';
import type { Usage } from '../platform/base/process-start.ts';

/** What a command has used, and the last progress that it reported. */
export interface RunFigures extends Usage {
  progress?: Progress | undefined;
}

/** What a command's keeper knows of an open run. None of it is stored until the run ends. */
export interface LiveRun extends RunFigures {
  activeMs: number;
  /** Whether `activeMs` is still growing. */
  isActive: boolean;
  /** Set while its keeper ends it. A keeper of an older Lull does not say. */
  stoppedBy?: 'request' | 'timeout' | 'shutdown' | 'memory' | undefined;
  /** Set once the command has succeeded, and its writes are being flushed. `at` is the path that holds that up. */
  flushing: { at: string | null } | null;
  /** Its `finally` hook follows the flush, and needs the slot. */
  keepsSlot?: boolean | undefined;
  /** The hook that is running. */
  hook?: HookName | undefined;
}

/** What Lull's own tasks get beside their `JobRun`. */
export interface RunLink {
  readonly neededPaths: string[];
  /** A run that is flushing no longer takes a slot, unless it keeps it. */
  reportLive: (live: LiveRun) => void;
  /** A request is going out. Its queue's rate counts from here, as it does from a command's first `reportLive`. */
  reportSending?: () => void;
}

export function hasFreedSlot(live: LiveRun | undefined): boolean {
  return Boolean(live?.flushing) && !live?.keepsSlot;
}
