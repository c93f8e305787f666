import { formatDuration, MINUTE, SECOND } from '../../contract/index.ts';
import { delay, startStopwatch, type Clock } from '../../timers/clock.ts';

const SLOW_MS = 10 * SECOND;
const TIMEOUT_MS = 10 * MINUTE;
const POLL_MS = 200;

interface ServiceProbes {
  isServing: () => Promise<boolean>;
  hasEnded: () => boolean;
  onSlow: () => void;
}

/**
 * The service manager returns as soon as the process exists, before the engine has started or failed. This waits for
 * either, and returns what went wrong, or null.
 */
export async function awaitService(clock: Clock, probes: ServiceProbes): Promise<string | null> {
  let isSlow = false;
  for (const elapsedMs = startStopwatch(clock); elapsedMs() < TIMEOUT_MS;) {
    if (probes.hasEnded()) return 'The engine did not start.';
    if (await probes.isServing()) return null;
    if (!isSlow && elapsedMs() >= SLOW_MS) {
      isSlow = true;
      probes.onSlow();
    }
    // Each look starts a process, which on a slow machine takes time from the engine.
    await delay(clock, isSlow ? 10 * POLL_MS : POLL_MS);
  }
  return `The engine has not answered for ${formatDuration(TIMEOUT_MS)}, and may still be starting.`;
}
