import type { Overview } from '@lull/core/internal/contract';
import { isDown, useRemotes } from '../remote/use-remotes.ts';

/** The overview's own count, plus each Redis that is unreachable. Zero until the overview has loaded. */
export function useAttentionCount(overview: Overview | undefined): number {
  const outages = useRemotes()().filter(isDown).length;
  return overview ? overview.attentionCount + outages : 0;
}
