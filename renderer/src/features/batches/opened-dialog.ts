import type { Batch } from '@lull/core/internal/contract';
import { createSharedState } from '../../ui/shared-state.ts';

type Opened = { type: 'new' } | { type: 'edit' | 'cancel' | 'remove' | 'redo' | 'move'; batch: Batch };

/** Kept outside the screens, because a folder can be dropped on any of them. */
export const batchDialog = createSharedState<Opened | null>(null);
