import type { Workflow } from '@lull/core/internal/contract';
import { Ban, Copy, EyeOff, Pause, RotateCw, StepForward } from 'lucide-react';
import { call } from '../../data/connection.ts';
import type { MenuAction } from '../../ui/menu.tsx';
import { showErrorToast, showToast, useToastedAction } from '../../ui/toasts.tsx';
import { workflowDialog } from './opened-dialog.ts';

async function editCopy(id: number): Promise<void> {
  const { source } = await call('workflows.get', { id });
  if (source) workflowDialog.set({ type: 'write', from: source });
  else showToast('This workflow was defined in code, so it has no text to copy.');
}

/** `main` is Pause or Resume until the workflow ends, and Retry if it ended without succeeding. */
export function useWorkflowActions(workflow: Workflow): { main: MenuAction | null; others: MenuAction[] } {
  const { id, state, finishedAt } = workflow;
  const change = state === 'running' ? 'pause' : state === 'paused' ? 'resume' : 'retry';
  const action = useToastedAction(`workflows.${change}`);
  const dismissal = useToastedAction('attention.dismiss');
  const dismiss = { label: 'Dismiss failure', icon: EyeOff, run: () => dismissal.mutate({ workflowId: id }) };
  const asksForAttention = (state === 'failed' || state === 'timed-out') && !workflow.dismissed;
  const looks = {
    pause: { label: 'Pause', icon: Pause },
    resume: { label: 'Resume', icon: StepForward },
    retry: { label: state === 'failed' ? 'Retry from the failed step' : 'Retry', icon: RotateCw },
  };
  const cancel = { label: 'Cancel…', icon: Ban, run: () => workflowDialog.set({ type: 'cancel', workflow }) };
  return {
    main: state === 'succeeded' ? null : { ...looks[change], run: () => action.mutate({ id }) },
    others: [
      { label: 'Edit a copy…', icon: Copy, run: () => void editCopy(id).catch(showErrorToast) },
      ...(asksForAttention ? [dismiss] : []),
      ...(finishedAt === null ? [cancel] : []),
    ],
  };
}
