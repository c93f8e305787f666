import type { Workflow } from '@lull/core/internal/contract';
import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';
import { createKeptState } from '../../ui/kept-state.ts';

type Opened =
  | { type: 'write'; from?: WorkflowDraft }
  | { type: 'cancel'; workflow: Workflow }
  | { type: 'signal'; workflow: Workflow; signal: string };

/** Kept outside the rows and steps that open the dialog, which may be unmounted while it is open. */
export const workflowDialog = createKeptState<Opened | null>('workflow dialog', null);
