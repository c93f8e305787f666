import { defineEvent } from '../../catalog/events.ts';

export const timerArmed = defineEvent<{ dueAt: number }>('timer armed');

export const timerOrphaned = defineEvent<{ workflowId: number }>('timer orphaned');

export const workflowFailed = defineEvent<{
  id: number;
  name: string;
  schedule: string | null;
  timedOut: boolean;
  reason: string | null;
  /** The step that failed. */
  step: string | null;
}>('workflow failed');

/** A wait step has begun, and its signal has not been sent yet. */
export const signalAwaited = defineEvent<{
  id: number;
  name: string;
  schedule: string | null;
  signal: string;
}>('signal awaited');
