import { earliestReady, pendingLanes } from '../queue/backlog.ts';
import { persistent } from '../timers/persistent.ts';
import { worked } from '../timers/timer-result.ts';
import type { System } from './system.ts';

const QUEUES = 'queues';

/** Runs the jobs of `always` queues as they become ready, until the engine stops. */
export function startPump(system: System): void {
  const { clock, context, runner, timers } = system;
  let stepping = false;

  const task = persistent(() => {
    // Read before the step, so a job that becomes ready during it is either claimed or waited for.
    const now = clock.now();
    stepping = true;
    try {
      const work = runner.step();
      const at = earliestReady(context, pendingLanes(context), now);
      return worked(work, at === null ? { type: 'stop' } : { type: 'at', at });
    } finally {
      stepping = false;
    }
  });
  timers.ensure(QUEUES, task);

  system.onReady((at) => at > clock.now() && timers.request(QUEUES, at));
  runner.add({
    accepts: (queue) => queue.when === 'always' && !queue.paused,
    allowance: () => (system.stopping.aborted ? 0 : Infinity),
    failed() {
      // The timer's own failure already has a retry with backoff, which a request would cut short.
      if (!stepping) timers.request(QUEUES, clock.now() + 1000);
      return false;
    },
  });
}
