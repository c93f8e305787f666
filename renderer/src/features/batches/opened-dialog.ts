import type { Batch } from '@lull/core/internal/contract';
import { createKeptState } from '../../ui/kept-state.ts';

type Opened = { type: 'new' } | { type: 'edit' | 'cancel' | 'remove' | 'redo' | 'move'; batch: Batch };

/** Kept outside the screens, because a folder can be dropped on any of them. */
export const batchDialog = createKeptState<Opened | null>('batch dialog', null);
