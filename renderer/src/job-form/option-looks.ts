import { ATTEMPTS_WITH_RETRY_EXIT, exactDuration, HOOK_TIMEOUT_MS } from '@lull/core/internal/contract';

/** How a form offers an option. One that has no look is listed first, with its help as its hint. */
export interface OptionLook {
  /** Its heading in the list of options. */
  group?: string;
  hint?: string;
  placeholder?: string;
  lines?: number;
}

const LIMITS = { group: 'Limits' };
const RESULTS = { group: 'Results' };
const HOOK = { group: 'Hooks', placeholder: 'A shell line' };

export const JOB_OPTION_LOOKS: Record<string, OptionLook> = {
  memoryBytes: LIMITS,
  cpuPercent: LIMITS,
  killAfterMs: LIMITS,
  okExit: { ...RESULTS, placeholder: '1, 24', hint: 'These exit codes are a success, as 0 is.' },
  warnExit: { ...RESULTS, placeholder: '3', hint: 'These exit codes are a success, shown in amber.' },
  skipExit: {
    ...RESULTS,
    placeholder: '75',
    hint: 'These exit codes mean that it did no work, and did not fail.',
  },
  retryExit: {
    ...RESULTS,
    placeholder: '10, 30-35',
    hint: `Only these exit codes are tried again, with ${ATTEMPTS_WITH_RETRY_EXIT} attempts by default.`,
  },
  expect: { ...RESULTS, hint: 'A run that ends well still fails unless all of this is true.' },
  before: {
    ...HOOK,
    hint: 'It runs before each run, as a mount would. If it fails, the run fails and does not start.',
  },
  finally: { ...HOOK, hint: 'It runs after each run, as an unmount would, whatever happened, a crash too.' },
  onSuccess: { ...HOOK, hint: 'It runs once the job, or a pass over a batch, has succeeded.' },
  onFailure: { ...HOOK, hint: 'It runs once the job, or a pass over a batch, has failed for good.' },
  hookTimeoutMs: {
    group: HOOK.group,
    placeholder: exactDuration(HOOK_TIMEOUT_MS),
    hint: 'A hook or a check is ended after this long.',
  },
  lock: {
    group: 'Other jobs and services',
    lines: 1,
    placeholder: 'A name of your choice',
    hint: 'No two runs that share a lock run at once. One on each line.',
  },
  ping: {
    group: 'Other jobs and services',
    placeholder: 'https://hc-ping.com/…',
    hint: 'A Healthchecks address, told of each start and ending. It is kept secret.',
  },
};
