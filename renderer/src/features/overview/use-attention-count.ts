import type { Overview } from '@lull/core/internal/contract';
import { useRead } from '../../data/calls.ts';
import { isDown, useRemotes } from '../remote/use-remotes.ts';

/** The overview's own count, plus each Redis that is unreachable and each hung mount. Zero until the overview has loaded. */
export function useAttentionCount(overview: Overview | undefined): number {
  const outages = useRemotes()().filter(isDown).length;
  const hungMounts = useRead('status', {}).data?.hungMounts.length ?? 0;
  return overview ? overview.attentionCount + outages + hungMounts : 0;
}
