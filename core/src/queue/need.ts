import type { Need } from '../contract/index.ts';

export { describeNeed, type Need } from '../contract/index.ts';

export interface NeedJudge {
  /** What the latest probe found, however old. It starts no probe. */
  lastKnown: (need: Need) => boolean | undefined;
  /** Whether all of them are known to be met just now. If not, it finds out, and wakes the runner. */
  confirm: (needs: Need[]) => boolean;
}
