import { createSharedState } from '../../ui/shared-state.ts';

/** For `repeat`, `name` is the name of a batch. */
type Opened = { type: 'new' | 'import' } | { type: 'edit' | 'backfill' | 'remove' | 'repeat'; name: string };

/** Kept outside the row or empty screen that opens the dialog, which a push may unmount while it is open. */
export const scheduleDialog = createSharedState<Opened | null>(null);
