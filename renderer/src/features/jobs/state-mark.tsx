import { describeState, showsAsPaused } from '@lull/core/internal/contract';
import type { Job, JobResult, JobState } from '@lull/core/internal/contract';
import {
  Ban,
  ChevronsRight,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleStop,
  CircleX,
  Clock,
  HardDriveDownload,
  RotateCw,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook, Look } from '../../ui/mark.tsx';

export const STATE_LOOKS: Record<JobState, Look> = {
  pending: { icon: CircleDashed, tone: 'muted' },
  running: { icon: CirclePlay, tone: 'active' },
  succeeded: { icon: CircleCheck, tone: 'success' },
  failed: { icon: CircleX, tone: 'danger' },
  cancelled: { icon: Ban, tone: 'muted' },
};

export const RESULT_LOOKS: Record<JobResult, Look> = {
  ok: STATE_LOOKS.succeeded,
  warning: { icon: TriangleAlert, tone: 'warning' },
  skipped: { icon: ChevronsRight, tone: 'muted' },
};

/** The look and the word of a state, or of its result if it is a success. */
export function stateLook(state: JobState, result: JobResult | null): LabelledLook {
  return { ...(result ? RESULT_LOOKS[result] : STATE_LOOKS[state]), label: describeState({ state, result }) };
}

export const RETRYING: Look = { icon: RotateCw, tone: 'warning' };

export const HANDED_OVER: LabelledLook = { icon: Clock, tone: 'muted', label: 'Handed over' };

export const PAUSED: LabelledLook = { icon: CirclePause, tone: 'muted', label: 'Paused' };

export const FLUSHING: LabelledLook = { icon: HardDriveDownload, tone: 'active', label: 'Flushing' };

/** The engine counts a job as running from the moment it is handed over. */
export const awaitsWorker = (job: Job): boolean => job.state === 'running' && job.startedAt === null;

export function StateMark({ job }: { job: Job }): ReactNode {
  if (awaitsWorker(job)) return <Mark {...HANDED_OVER} />;
  if (job.waitReason === 'flush') return <Mark {...FLUSHING} />;
  if (job.stoppingFor) return <Mark icon={CircleStop} tone="warning" label="Stopping" />;
  // Amber, since it never goes on by itself.
  if (showsAsPaused(job)) return <Mark {...PAUSED} {...(job.pausedByUser && { tone: 'warning' })} />;
  if (job.stalled) return <Mark icon={TriangleAlert} tone="warning" label="Stalled" />;
  if (job.state === 'pending' && job.attempts > 0) return <Mark {...RETRYING} label="Retrying" />;
  return <Mark {...stateLook(job.state, job.result)} />;
}
