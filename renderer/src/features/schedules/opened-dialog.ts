import { createSharedState, useSharedState } from '../../ui/shared-state.ts';

/** The name of `repeat` is that of a batch. */
type Opened = { type: 'new' | 'import' } | { type: 'edit' | 'backfill' | 'remove' | 'repeat'; name: string };

/** Kept apart from the row or empty screen that opens it, which a push may take away while it is open. */
const opened = createSharedState<Opened | null>(null);

export const openScheduleDialog: (dialog: Opened) => void = opened.set;

export function closeScheduleDialog(): void {
  opened.set(null);
}

export function useScheduleDialog(): Opened | null {
  return useSharedState(opened);
}
