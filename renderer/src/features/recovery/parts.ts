import { describeRecoveryAction, FATE_WORDS, recoveryAction, timerFate } from '@lull/core/internal/contract';
import type { Recovery, RecoveryAction, SweptTimer, TimerSweep } from '@lull/core/internal/contract';

export type Fate = SweptTimer['fate'];

export interface Part<Name> {
  name: Name;
  count: number;
  word: string;
  /** Null for a count that is left out of the total and the bar. */
  fill: string | null;
}

const JOB_FILLS: Record<RecoveryAction, string> = {
  adopted: 'bg-active',
  reclaimed: 'bg-warning',
  reaped: 'bg-muted',
};

const TIMER_FILLS: Record<Fate, string | null> = {
  fired: 'bg-active',
  redelivered: 'bg-night',
  retired: 'bg-edge',
  superseded: 'bg-muted',
  retireFailures: 'bg-danger/55',
  fireFailures: 'bg-danger',
  orphans: 'bg-warning-mark',
  rearmed: null,
};

export function jobParts(recovery: Pick<Recovery, RecoveryAction>): Part<RecoveryAction>[] {
  return recoveryAction.options
    .map((name) => ({
      name,
      count: recovery[name],
      word: describeRecoveryAction(name),
      fill: JOB_FILLS[name],
    }))
    .filter(({ count }) => count > 0);
}

export function timerParts(timers: TimerSweep): Part<Fate>[] {
  return [...timerFate.options, 'rearmed' as const]
    .map((name) => ({ name, count: timers[name], word: FATE_WORDS[name], fill: TIMER_FILLS[name] }))
    .filter(({ count }) => count > 0);
}

export function sumOf(parts: Part<string>[]): number {
  return parts.reduce((sum, { count, fill }) => sum + (fill === null ? 0 : count), 0);
}
