import { basename } from 'node:path';
import { plural } from '../../contract/index.ts';
import type { QueueContext, Wait } from '../../queue/context.ts';
import type { BatchRow } from './store.ts';

const FIRST = `
  SELECT min(path) AS path, count(*) AS count FROM batch_problems WHERE batch_id = ? AND code = ? HAVING count(*) > 0`;

interface First {
  path: string;
  count: number;
}

function findFirst({ catalog }: QueueContext, batchId: number, code: 'hung' | 'awaited'): First | undefined {
  return catalog.sql<First>(FIRST).get(batchId, code);
}

/** The mount that a batch's scan waits for, if any. */
export function findHungMount(context: QueueContext, { id, state, scanning }: BatchRow): string | null {
  return (state === 'active' && scanning ? findFirst(context, id, 'hung')?.path : null) ?? null;
}

export const waitForMount = (mount: string): Wait => ({
  reason: 'need',
  words: `the drive or share at ${mount} to answer`,
});

/** The files that a batch's watch will take once they are whole. */
export function findAwaitedFiles(context: QueueContext, { id, state }: BatchRow): Wait | undefined {
  const awaited = state === 'active' ? findFirst(context, id, 'awaited') : undefined;
  if (!awaited) return undefined;
  const others = awaited.count > 1 ? ` and ${plural(awaited.count - 1, 'other file')}` : '';
  return { reason: 'need', words: `${basename(awaited.path)}${others} to be written in full` };
}
