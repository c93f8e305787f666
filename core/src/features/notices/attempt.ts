import type { Variables } from '../../platform/base/platform.ts';
import type { FailureCause } from '../../queue/outcome.ts';
import type { Clock } from '../../timers/clock.ts';

export interface AttemptParts {
  clock: Clock;
  login: Variables;
  /** Ends the attempt, which then throws. */
  signal: AbortSignal;
}

export interface AttemptFailure {
  /** One or more sentences, with no secret in them. */
  error: string;
  /** Whether another attempt cannot help, or is not safe. */
  isFinal: boolean;
  /** The wait that the server asked for. */
  afterMs?: number | undefined;
  cause?: FailureCause;
}

export const toSentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`);
