import { formatCount, LIMITS, LullError, messageOf } from '../../../contract/index.ts';
import { cronKind } from './cron.ts';
import { reboot } from './reboot.ts';
import type { Timing, TimingKind } from './timing.ts';

/** The kinds of timing besides cron. */
const KINDS: TimingKind[] = [reboot];

const cron = cronKind(KINDS.map(({ keyword }) => keyword));

const MAX_CACHED = 5000;
const cache = new Map<string, Timing>();

export function parseTiming(given: string): Timing {
  const text = given.trim().replace(/\s+/g, ' ');
  const firstWord = text.split(' ', 1)[0]?.toLowerCase();
  const kind = KINDS.find(({ keyword }) => keyword === firstWord) ?? cron;
  try {
    if (text.length > LIMITS.cronLength)
      throw new Error(`it is longer than ${formatCount(LIMITS.cronLength)} characters`);
    const timing = cache.get(text) ?? kind.parse(text);
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(text, timing);
    return timing;
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, '');
    const message = `"${text.slice(0, 80)}" is not a usable ${kind.noun}: ${cause}.`;
    throw new LullError('invalid', message, kind.hint);
  }
}
