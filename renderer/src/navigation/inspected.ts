import { flushSync } from 'react-dom';
import { createSharedState, useSharedState } from '../ui/shared-state.ts';

const inspected = createSharedState<number | null>(null);
let opener: Element | null = null;

/** Opens a job in the inspector, beside whichever screen is in view. */
export function inspect(jobId: number): void {
  opener = document.activeElement;
  inspected.set(jobId);
}

/** Also moves the focus to the inspector. For callers that have no list in which the focus should stay. */
export function inspectAndFocus(jobId: number): void {
  flushSync(() => inspect(jobId));
  document.querySelector('aside')?.focus();
}

export function closeInspector(): void {
  inspected.set(null);
}

/** Closes the inspector and restores the focus, which would otherwise be lost with the panel. */
export function leaveInspector(): void {
  if (document.activeElement?.closest('aside')) {
    document.querySelector('main')?.focus();
    // If the opener has been unmounted, this does nothing and the focus stays on the screen.
    if (opener instanceof HTMLElement) opener.focus();
  }
  closeInspector();
}

export function useInspected(): number | null {
  return useSharedState(inspected);
}
