import { createKeptState } from '../../ui/kept-state.ts';

/** To change a waiting job, to change an undone one and retry it, or to add a changed copy. */
export type EditMode = 'edit' | 'retry' | 'copy';

/** The job whose form is open. */
export const editedJob = createKeptState<{ id: number; mode: EditMode } | null>('edited job', null);
