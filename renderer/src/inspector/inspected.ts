import { remember, useRemembered } from '../ui/remembered.ts';

const inspected = remember<number | null>(null);
let opener: Element | null = null;

/** Opens a job in the inspector, beside whichever screen is in view. */
export function inspect(jobId: number): void {
  opener = document.activeElement;
  inspected.set(jobId);
}

export function closeInspector(): void {
  inspected.set(null);
}

/** Closes it and hands the focus back, which would otherwise be lost with the panel. */
export function leaveInspector(): void {
  if (opener instanceof HTMLElement && document.activeElement?.closest('aside')) opener.focus();
  closeInspector();
}

export function useInspected(): number | null {
  return useRemembered(inspected);
}
