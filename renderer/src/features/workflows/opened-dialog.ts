import type { Workflow } from '@lull/core/internal/contract';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';

type Opened =
  | { type: 'write'; from?: WorkflowDraft }
  | { type: 'cancel'; workflow: Workflow }
  | { type: 'signal'; workflow: Workflow; signal: string };

/** Kept apart from the rows and steps that open it, which may go while it is open. */
const opened = createSharedState<Opened | null>(null);

export const openWorkflowDialog: (dialog: Opened) => void = opened.set;

export function closeWorkflowDialog(): void {
  opened.set(null);
}

export function useWorkflowDialog(): Opened | null {
  return useSharedState(opened);
}
