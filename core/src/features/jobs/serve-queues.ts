import { nextStartAfter } from '../../queue/store/backlog.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { successResult } from '../../timers/timer-result.ts';
import type { IdleMonitor } from '../idle/idle-monitor.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

const QUEUES = 'queues';

/** Runs jobs as they become ready and their queue's rules allow, until the engine stops. */
export function serveQueues(
  runtime: Runtime,
  rules: Pick<IdleMonitor, 'claimableUpTo' | 'recordJobStart'>,
): void {
  const { clock, context, runner, timers } = runtime;
  let stepping = false;
  // No timer is armed for a job that was ready by this time.
  let readyUpTo = -Infinity;

  const task = withRetry(() => {
    // Read before the step, so a job that becomes ready during it is either claimed or waited for.
    const now = (readyUpTo = clock.now());
    stepping = true;
    try {
      const work = runner.step();
      const at = nextStartAfter(context, now);
      return successResult(work, at === null ? { type: 'stop' } : { type: 'at', at });
    } finally {
      stepping = false;
    }
  });
  timers.ensure(QUEUES, task);

  runtime.onReady((at) => {
    if (at <= clock.now()) readyUpTo = Math.max(readyUpTo, at);
    // The timer's own step arms it when it ends. If that step fails, a request would cut its backoff short.
    else if (!stepping) timers.request(QUEUES, at);
  });
  runner.add({
    forcesRuns: false,
    readyBy: (queue, now) => rules.claimableUpTo(queue, now),
    started(queue, _onWorker, isForced) {
      if (!isForced) rules.recordJobStart(queue);
    },
    claimLimit: () => (runtime.stopping.aborted ? 0 : Infinity),
    stepped(now) {
      // The clock was set back, so a job that was ready may have to wait again.
      if (now < readyUpTo && !stepping) timers.request(QUEUES, now);
      return false;
    },
    failed() {
      // A failure inside the timer is already retried with backoff, which a request would shorten.
      if (!stepping) timers.request(QUEUES, clock.now() + 1000);
      return false;
    },
  });
}
