import type { OnReturn, QueueWhen } from '../contract/index.ts';

export const DEFAULT_QUEUE = 'default';

export const NO_HOURS = '[]';

export const hoursOf = ({ hours }: QueueRow): string[] => JSON.parse(hours) as string[];

export interface QueueRow {
  name: string;
  concurrency: number;
  /** As `parseRate` reads it. */
  rate: string | null;
  when: QueueWhen;
  /** A list of texts, as JSON. */
  hours: string;
  idleAfterMs: number;
  ignoreInhibitors: 0 | 1;
  onReturn: OnReturn;
  maxWaitMs: number | null;
  onAc: 0 | 1;
  keepAwake: 0 | 1;
  remote: string | null;
  ahead: number;
  paused: 0 | 1;
}
