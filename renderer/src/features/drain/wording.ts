import { drainSize, formatCount } from '@lull/core/internal/contract';
import type { Drain } from '@lull/core/internal/contract';

export function drainTitle({ queue, endedAt, stopping }: Drain): string {
  const what = queue ?? 'all queues';
  if (endedAt !== null) return `Drain of ${what}`;
  return stopping ? `Stopping the drain of ${what}` : `Draining ${what}`;
}

export function describeDrainProgress(drain: Drain): string {
  return `${formatCount(drain.finished)} of ${formatCount(drainSize(drain))} done`;
}
