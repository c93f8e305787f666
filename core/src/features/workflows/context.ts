import type { QueueContext } from '../../queue/context.ts';

export interface WorkflowContext extends QueueContext {
  /** Told when a timer is armed. It is called inside transactions, so it must only take note. */
  onTimer: (dueAt: number) => void;
  /** Told after the commit that a run of this process has been cancelled or settled from outside. */
  abortRun: (runId: number) => void;
}
