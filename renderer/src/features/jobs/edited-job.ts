import { createSharedState } from '../../ui/shared-state.ts';

/** The job whose form is open, to change it or to add a changed copy. */
export const editedJob = createSharedState<{ id: number; mode: 'edit' | 'copy' } | null>(null);
