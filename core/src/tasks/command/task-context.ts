import type { StepResults } from '../../queue/context.ts';
import type { KeepersParts } from '../keeper-client/keepers.ts';
import type { LoginEnvironment } from './login-environment.ts';

/** What commands, requests and hooks are run with, in an engine or in a worker. */
export interface TaskContext extends KeepersParts {
  home: string;
  login: LoginEnvironment;
  results: (run: { runId: number; workflowId: number }) => StepResults;
  /** No other process will adopt its commands, so they end when it does. */
  endsWithOwner?: boolean;
  isIdleQueue: (queue: string) => boolean;
  /** Called when a run's temporary folder could not be removed. */
  onLeftover?: () => void;
  /** Aborted once this process leaves what runs to its keeper. */
  leaving: AbortSignal;
}
