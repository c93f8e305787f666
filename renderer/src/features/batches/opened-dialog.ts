import type { Batch } from '@lull/core/internal/contract';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';

type Opened = { type: 'new' } | { type: 'edit' | 'cancel' | 'remove'; batch: Batch };

/** Kept outside the screens, because a folder can be dropped on any of them. */
const opened = createSharedState<Opened | null>(null);

export const openBatchDialog: (dialog: Opened) => void = opened.set;

export function closeBatchDialog(): void {
  opened.set(null);
}

export function useBatchDialog(): Opened | null {
  return useSharedState(opened);
}
