import type { OnReturn, QueueWhen } from '../contract/index.ts';

export const DEFAULT_QUEUE = 'default';

export interface QueueRow {
  name: string;
  concurrency: number;
  when: QueueWhen;
  idleAfterMs: number;
  onReturn: OnReturn;
  maxWaitMs: number | null;
  onAc: 0 | 1;
  keepAwake: 0 | 1;
  remote: string | null;
  ahead: number;
  paused: 0 | 1;
}
