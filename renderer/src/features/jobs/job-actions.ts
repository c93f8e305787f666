import {
  describeTurn,
  isMendable,
  isUnfinished,
  isWaitingInQueue,
  SECOND,
  showsAsPaused,
} from '@lull/core/internal/contract';
import type { Job, TurnAction } from '@lull/core/internal/contract';
import {
  ArrowUpToLine,
  Ban,
  CopyPlus,
  EyeOff,
  FastForward,
  Pause,
  Pencil,
  Play,
  RotateCw,
  Workflow,
  Zap,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { call } from '../../data/connection.ts';
import { goTo } from '../../navigation/current-screen.ts';
import type { MenuAction } from '../../ui/menu.tsx';
import { showErrorToast, showToast } from '../../ui/toasts.tsx';
import { askToCancel } from './cancel-job-dialog.tsx';
import { editedJob } from './edited-job.ts';
import { retryJob } from './retry.tsx';
import { awaitsWorker } from './state-mark.tsx';

export interface JobAction extends MenuAction {
  /** The inspector gives it a button, as it does the first of the list. The others are in its menu. */
  hasButton?: boolean;
}

const isEnding = (job: Job): boolean =>
  job.cancelling ||
  job.uncollected ||
  job.stoppingFor !== null ||
  job.waitReason === 'flush' ||
  job.hook === 'finally';
const isStoppable = (job: Job): boolean =>
  awaitsWorker(job) || (job.state === 'running' && job.kind === 'command' && job.worker === null);

interface Turn {
  action: TurnAction;
  label: string;
  icon: LucideIcon;
  appliesTo: (job: Job) => boolean;
}

const TURNS: Turn[] = [
  { action: 'resume', label: 'Resume', icon: Play, appliesTo: (job) => job.pausedByUser },
  {
    action: 'start',
    label: 'Start now',
    icon: Zap,
    appliesTo: (job) =>
      !job.forced && (isWaitingInQueue(job) || (showsAsPaused(job) && job.pauseReason !== 'need')),
  },
  {
    action: 'front',
    label: 'Move to front',
    icon: ArrowUpToLine,
    appliesTo: (job) => isWaitingInQueue(job) && !job.forced,
  },
  {
    action: 'pause',
    label: 'Pause',
    icon: Pause,
    appliesTo: (job) => !job.pausedByUser && (isWaitingInQueue(job) || isStoppable(job)),
  },
];

async function changeTurns(action: TurnAction, ids: number[]): Promise<void> {
  const [first, ...others] = await call(`jobs.${action}`, { ids });
  const more = others.length > 0 ? ` The same was done to ${others.length} more.` : '';
  if (first) showToast(describeTurn(action, first) + more);
}

/** Each acts on those of the jobs that it applies to, and `count` says how many they are. */
export function turnActions(jobs: Job[]): (MenuAction & { count: number })[] {
  return TURNS.flatMap(({ action, label, icon, appliesTo }) => {
    const ids = jobs.filter((job) => !isEnding(job) && appliesTo(job)).map(({ id }) => id);
    const run = (): void => void changeTurns(action, ids).catch(showErrorToast);
    return ids.length > 0 ? [{ label, icon, run, count: ids.length }] : [];
  });
}

/** What can be done to a job in its state, for its row's menu and for the inspector. */
export function jobActions(job: Job): JobAction[] {
  const { id, state, workflowId } = job;
  const isOpen = isUnfinished(state);
  const edit = (): void => editedJob.set({ id, mode: 'edit' });
  const mend = (): void => editedJob.set({ id, mode: 'retry' });
  const copy: JobAction = {
    label: isOpen || isMendable(job) ? 'Copy…' : 'Edit and run again…',
    icon: CopyPlus,
    run: () => editedJob.set({ id, mode: 'copy' }),
  };
  if (!isOpen && workflowId !== null)
    return [{ label: 'Open workflow', icon: Workflow, run: () => goTo('Workflows', { workflowId }) }, copy];

  const retry = (): void => void retryJob(id).catch(showErrorToast);
  const dismiss = (): void => void call('attention.dismiss', { jobIds: [id] }).catch(showErrorToast);
  const isDelayed = isWaitingInQueue(job) && Date.parse(job.runAt) > Date.now() + SECOND;
  const actions: (JobAction | false)[] = [
    ...turnActions([job]),
    isDelayed && { label: 'Skip the wait', icon: FastForward, run: retry },
    !isOpen && { label: state === 'succeeded' ? 'Run again' : 'Retry', icon: RotateCw, run: retry },
    isWaitingInQueue(job) && { label: 'Edit…', icon: Pencil, run: edit, hasButton: true },
    isMendable(job) && { label: 'Edit and run again…', icon: Pencil, run: mend },
    copy,
    state === 'failed' &&
      !job.dismissed && { label: 'Dismiss failure', icon: EyeOff, run: dismiss, hasButton: true },
    isOpen && !job.cancelling && { label: 'Cancel', icon: Ban, run: () => askToCancel(job), hasButton: true },
  ];
  return actions.filter((action) => action !== false);
}
