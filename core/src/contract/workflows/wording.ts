import type { TimerFate, WorkflowState } from './models.ts';

export const WORKFLOW_STATE_WORDS: Record<WorkflowState, string> = {
  running: 'Running',
  paused: 'Paused',
  succeeded: 'Succeeded',
  failed: 'Failed',
  cancelled: 'Cancelled',
  'timed-out': 'Timed out',
};

/** Each follows a number. */
export const FATE_WORDS: Record<TimerFate | 'rearmed', string> = {
  fired: 'fired',
  redelivered: 'redelivered',
  retired: 'retired',
  superseded: 'superseded',
  retireFailures: 'not removed',
  fireFailures: 'not fired',
  orphans: 'orphaned',
  rearmed: 'restored',
};

export const FATE_MEANINGS: Record<TimerFate | 'rearmed', string> = {
  fired: 'It fell due meanwhile, and its workflow went on.',
  redelivered: 'It had fired already, and its workflow has now been woken.',
  retired: 'It was no longer needed, so it was removed without firing.',
  superseded: 'Its workflow is waiting for another time, so it did not fire.',
  retireFailures: 'It could not be removed. The next recovery does that.',
  fireFailures: 'It could not be fired. It stays, and is tried again.',
  orphans: 'Its workflow has no history. It stays until it is purged.',
  rearmed: "It was missing or wrong, and was restored from its workflow's history.",
};
