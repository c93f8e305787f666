import type { WorkflowDraft } from '../../job-form/use-workflow-check.ts';
import { createSharedState } from '../../ui/shared-state.ts';

export const BLANK_WORKFLOW: WorkflowDraft = { text: '', cwd: '' };

const FIELDS = ['text', 'cwd'] as const;
const keyOf = (field: keyof WorkflowDraft): string => `workflow-draft.${field}`;
const stored = (field: keyof WorkflowDraft): string => localStorage.getItem(keyOf(field)) ?? '';

/** Kept outside the dialog and the window, so that closing either loses nothing that was typed. */
export const savedDraft = createSharedState<WorkflowDraft>({ text: stored('text'), cwd: stored('cwd') });

savedDraft.subscribe(() => {
  try {
    for (const field of FIELDS) localStorage.setItem(keyOf(field), savedDraft.get()[field]);
  } catch {
    // The user must be able to keep typing when the disk is full.
  }
});
