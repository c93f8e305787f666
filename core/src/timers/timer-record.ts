import { toIso, type Timer } from '../contract/index.ts';
import type { TimerResult } from './timer-result.ts';

/** The outcomes of a timer's runs since the engine started. */
export class TimerRecord {
  readonly counts: Timer['counts'] = {
    armings: 0,
    runs: 0,
    successes: 0,
    retryableFailures: 0,
    invariantFailures: 0,
    staleWakeUps: 0,
  };
  last: TimerResult | null = null;
  #successAt: number | null = null;
  #failureAt: number | null = null;
  #failureStreak = 0;

  add(result: TimerResult, now: number): void {
    this.last = result;
    if (result.outcome === 'success' || result.outcome === 'no-work') {
      this.counts.successes += 1;
      this.#successAt = now;
      this.#failureStreak = 0;
    } else {
      this.counts[result.outcome === 'retryable-failure' ? 'retryableFailures' : 'invariantFailures'] += 1;
      this.#failureAt = now;
      this.#failureStreak += 1;
    }
  }

  snapshot(): Omit<Timer, 'label' | 'mode' | 'registration' | 'condition' | 'generation' | 'nextDueAt'> {
    return {
      lastOutcome: this.last?.outcome ?? null,
      lastWorkCount: this.last?.work ?? 0,
      lastError: this.last?.error ?? null,
      lastErrorCode: this.last?.errorCode ?? null,
      lastSuccessAt: toIso(this.#successAt),
      lastFailureAt: toIso(this.#failureAt),
      failureStreak: this.#failureStreak,
      counts: { ...this.counts },
    };
  }
}
