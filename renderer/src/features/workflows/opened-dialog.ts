import type { Workflow } from '@lull/core/internal/contract';
import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';

type Opened =
  | { type: 'write'; from?: WorkflowDraft }
  | { type: 'cancel'; workflow: Workflow }
  | { type: 'signal'; workflow: Workflow; signal: string };

/** Kept outside the rows and steps that open the dialog, which may be unmounted while it is open. */
const opened = createSharedState<Opened | null>(null);

export const openWorkflowDialog: (dialog: Opened) => void = opened.set;

export function closeWorkflowDialog(): void {
  opened.set(null);
}

export function useWorkflowDialog(): Opened | null {
  return useSharedState(opened);
}
