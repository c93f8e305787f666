import { createSharedState } from '../../ui/shared-state.ts';

export const commandDialog = createSharedState<'palette' | 'shortcuts' | null>(null);
