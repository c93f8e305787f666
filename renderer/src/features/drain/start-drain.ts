import type { Drain } from '@lull/core/internal/contract';
import { call } from '../../data/connection.ts';

/** `queue` is undefined for the drain of all queues. */
export function isDraining(drains: Drain[], queue: string | undefined): boolean {
  return drains.some((drain) => drain.endedAt === null && drain.queue === (queue ?? null));
}

/** Like the Drain button, it does nothing while the same drain runs. */
export async function startDrain(queue?: string): Promise<void> {
  if (!isDraining(await call('drains.list', {}), queue)) await call('drains.start', { queue });
}
