import { createKeptState } from '../../ui/kept-state.ts';

type Opened =
  | { type: 'new' | 'import' }
  | { type: 'edit' | 'rename' | 'backfill' | 'remove'; name: string }
  /** `name` is the name of a batch. */
  | { type: 'repeat'; name: string };

/** Kept outside the row or empty screen that opens the dialog, which a push may unmount while it is open. */
export const scheduleDialog = createKeptState<Opened | null>('schedule dialog', null);
