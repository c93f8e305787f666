import type { WorkflowCheck } from '@lull/core/internal/contract';
import { useRead } from '../data/calls.ts';
import { useDebounced } from '../ui/use-debounced.ts';

export interface WorkflowDraft {
  text: string;
  cwd: string;
}

export interface Checked {
  /** Undefined while the text is blank or cannot be checked. */
  check: WorkflowCheck | undefined;
  error: Error | null;
}

export function toInput({ text, cwd }: WorkflowDraft): { text: string; cwd: string | undefined } {
  return { text, cwd: cwd.trim() || undefined };
}

/** Has the engine validate a draft at each pause in typing. */
export function useCheck(draft: WorkflowDraft): Checked {
  const input = useDebounced(toInput(draft));
  const enabled = input.text.trim() !== '';
  const { data, error } = useRead('workflows.check', input, { enabled, keepPrevious: true, forget: true });
  return { check: enabled ? data : undefined, error };
}
