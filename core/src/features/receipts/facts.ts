import type { RunOutcome } from '../../contract/index.ts';
import type { Gap } from '../presence/presence.ts';
import type { Terms } from './job-terms.ts';
import type { Subject, WaitSpan } from './subjects.ts';

export interface RunFacts {
  id: number;
  startedAt: number;
  endedAt: number | null;
  outcome: RunOutcome | null;
  /** Null unless it was measured. */
  activeMs: number | null;
  /** `keeper`: a command, which goes on while Lull is off. `outbox`: it was handed over, and no worker took it. */
  place: 'engine' | 'keeper' | 'worker' | 'outbox';
}

/** All that a receipt is made from. */
export interface Facts {
  now: number;
  createdAt: number;
  finishedAt: number | null;
  /** The time of its schedule's occurrence. */
  occurrence: number | null;
  /** It stands for a workflow, which its run only starts. */
  isWorkflow: boolean;
  /** False for a task that a program defines. That program runs it, and records no waits. */
  hasHandler: boolean;
  /** What `--after` names, in words. Null if that has changed. */
  awaited: string | null;
  /** These three are oldest first. */
  terms: Terms[];
  runs: RunFacts[];
  gaps: Gap[];
  /** Before this, nothing is known of when Lull ran. */
  presenceFrom: number;
  /** A gap can begin this long before the sleep did, since it begins at the last heartbeat. */
  heartbeatMs: number;
  spansOf: (subject: Subject) => WaitSpan[];
}
