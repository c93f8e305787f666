import { createSharedState } from '../../ui/shared-state.ts';

export const commandDialog = createSharedState<'palette' | 'shortcuts' | null>(null);

/** The commands that act on every queue. */
export const BROAD_COMMANDS = ['drain', 'pause', 'resume', 'recover'] as const;
export type BroadCommand = (typeof BROAD_COMMANDS)[number];

/** The command that waits for its user's confirmation. */
export const askedCommand = createSharedState<BroadCommand | null>(null);
