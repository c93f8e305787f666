import { SECOND } from '../../../src/contract/index.ts';
import type { Scenario } from './scenario.ts';
import type { Check } from './trace.ts';

// The engine's timers retry after 30 s at most, and one may have to wait for another.
const TIMEOUT_MS = 90 * SECOND;

export async function waitUntilNone(
  scenario: Scenario,
  find: () => string | undefined | Promise<string | undefined>,
  check: Check = 'all work ends',
  timeoutMs = TIMEOUT_MS,
): Promise<void> {
  for (let waitedMs = 0, stepMs = 50; ; waitedMs += stepMs, stepMs = Math.min(2 * stepMs, 5 * SECOND)) {
    await scenario.runUntilIdle();
    const found = await find();
    if (found === undefined || scenario.trace.failure) return;
    if (waitedMs > timeoutMs) return scenario.trace.fail(check, found);
    await scenario.machine.clock.advance(stepMs);
  }
}
