import { MINUTE, WEEK_STEP_MS, type MachineState } from '../../contract/index.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { FeatureRuntime } from '../feature.ts';
import { isRecording, recordSteps } from './record.ts';
import { stepAt } from './steps.ts';

const WEEK = 'week';
/** A later reading, as after a wake, does not tell of the step that has ended. */
const READ_WITHIN_MS = MINUTE;

/** Records each step as it ends, with one reading and one commit. With recording off, the timer stops. */
export function startRecording(runtime: FeatureRuntime, readUse: () => Promise<MachineState>): void {
  const { catalog, clock, timers, stopping } = runtime;
  let dueAt = -Infinity;
  const task = withRetry(async () => {
    if (!isRecording(runtime)) return successResult(0, { type: 'stop' });
    const lateMs = clock.now() - dueAt;
    const use = lateMs >= 0 && lateMs < READ_WITHIN_MS ? await readUse() : null;
    if (stopping.aborted) return successResult(0, { type: 'stop' });
    const steps = recordSteps(runtime, use ? { step: stepAt(dueAt) - 1, use } : undefined);
    const now = clock.now();
    dueAt = (stepAt(now) + 1) * WEEK_STEP_MS;
    return successResult(steps, { type: 'recur', afterMs: dueAt - now });
  });
  timers.ensure(WEEK, task);
  catalog.onChange((topic) => topic === 'settings' && timers.request(WEEK, clock.now()));
}
