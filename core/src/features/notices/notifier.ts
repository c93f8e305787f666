import { MINUTE, SECOND, type Topic } from '../../contract/index.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { SCHEDULES } from '../schedules/ticking.ts';
import { gatherPending } from './gather.ts';
import { sendNotice } from './notices.ts';
import { hasPending, takePending } from './pending.ts';

const NOTICES = 'notices';
const TELLING = new Set<Topic>(['jobs', 'missed', 'schedules', 'batches', 'refusals']);
const GATHER_MS = 3 * SECOND;
const APART_MS = 30 * SECOND;
const LONGEST_CATCH_UP_MS = MINUTE;

/** Groups what happens into notices: one for a wake and its catch-up, and never two within 30 s. */
export function startNotifier(runtime: Runtime): void {
  const { catalog, clock, context, runner, timers } = runtime;
  let wokeAt = clock.now();
  let sentAt = -Infinity;

  function isCatchingUp(now: number): boolean {
    if (Math.abs(now - wokeAt) >= LONGEST_CATCH_UP_MS) return false;
    const ticking = timers
      .list()
      .some(({ label, registration }) => label === SCHEDULES && registration === 'running');
    return (
      ticking ||
      Math.abs(now - wokeAt) < GATHER_MS ||
      runner.runs.some((run) => run.claim.schedule !== null && !run.paused)
    );
  }

  function run(): TimerResult {
    const now = clock.now();
    gatherPending(context);
    if (!hasPending(catalog)) return successResult(0, { type: 'stop' });
    if (isCatchingUp(now) || Math.abs(now - sentAt) < APART_MS)
      return successResult(0, { type: 'recur', afterMs: SECOND });
    catalog.transact(() => {
      const content = takePending(catalog);
      if (content) sendNotice(context, content);
    });
    sentAt = now;
    return successResult(1, { type: 'stop' });
  }

  timers.ensure(NOTICES, withRetry(run), { initialDelayMs: GATHER_MS });
  catalog.onChange((topic) => {
    if (topic === 'presence') wokeAt = clock.now();
    if (TELLING.has(topic)) timers.request(NOTICES, clock.now() + GATHER_MS);
  });
}
