import { defineEvent } from '../../catalog/events.ts';
import type { Backup } from '../../contract/index.ts';

export const backupMade = defineEvent<Backup>('backup made');

export const jobsPruned = defineEvent<{ count: number }>('jobs pruned');
