import { flushSync } from 'react-dom';
import { createSharedState, useSharedState } from '../ui/shared-state.ts';

const inspected = createSharedState<number | null>(null);
let opener: Element | null = null;

/** Opens a job in the inspector, beside whichever screen is in view. */
export function inspect(jobId: number): void {
  opener = document.activeElement;
  inspected.set(jobId);
}

/** For where the job was asked for by itself, and there is no list to stay in. */
export function inspectAndFocus(jobId: number): void {
  flushSync(() => inspect(jobId));
  document.querySelector('aside')?.focus();
}

export function closeInspector(): void {
  inspected.set(null);
}

/** Closes it and hands the focus back, which would otherwise be lost with the panel. */
export function leaveInspector(): void {
  if (document.activeElement?.closest('aside')) {
    document.querySelector('main')?.focus();
    // It may have gone meanwhile, and then takes no focus.
    if (opener instanceof HTMLElement) opener.focus();
  }
  closeInspector();
}

export function useInspected(): number | null {
  return useSharedState(inspected);
}
