import { readSetting, writeSetting } from '../../catalog/settings.ts';
import { DAY, HOUR } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';

const SETTING = 'believed time';
const LONGEST_DOUBT_MS = 7 * DAY;

/** The time by which jobs are aged, and the first reading of the clock after a leap that is still in doubt. */
interface Belief {
  at: number;
  leapedTo: number | null;
  /** The latest run when this was stored. */
  runId?: number;
}

const STARTED_EARLIER = 'SELECT 1 AS value FROM runs WHERE id > ? AND started_at < ? LIMIT 1';

/**
 * A clock that is wrongly ahead looks like a computer that was off, and must not age the history. So a leap is believed
 * only once the clock has gone on from there for `doubtMs`. A step shorter than that is believed at once.
 */
function believe({ at, leapedTo }: Belief, now: number, doubtMs: number): Belief {
  if (now - at <= doubtMs) return { at: now, leapedTo: null };
  if (leapedTo === null || now < leapedTo) return { at, leapedTo: now };
  if (now - leapedTo < doubtMs) return { at, leapedTo };
  return now - leapedTo < 2 * doubtMs ? { at: now, leapedTo: null } : { at: leapedTo, leapedTo: now };
}

/** How much of the time that the clock shows is in doubt, for a history that is kept for `maxAgeMs`. */
export function measureDoubt({ catalog, now }: QueueContext, maxAgeMs: number): number {
  const stored = readSetting(catalog, SETTING) as Belief | undefined;
  const latestEnd = 'SELECT max(finished_at) AS value FROM jobs WHERE finished_at IS NOT NULL';
  const earlier = stored ?? { at: catalog.number(latestEnd) ?? now(), leapedTo: null };
  // A run that started since the leap, at an earlier time, shows that the clock was set back in between.
  const { leapedTo, runId }: Belief = earlier;
  const wasUndone =
    leapedTo !== null && runId !== undefined && catalog.number(STARTED_EARLIER, runId, leapedTo) !== null;
  const belief = believe(
    wasUndone ? { ...earlier, leapedTo: null } : earlier,
    now(),
    Math.min(maxAgeMs / 2, LONGEST_DOUBT_MS),
  );
  if (!stored || belief.leapedTo !== stored.leapedTo || Math.abs(belief.at - stored.at) >= HOUR)
    catalog.transact(() =>
      writeSetting(catalog, SETTING, {
        ...belief,
        runId: catalog.number('SELECT max(id) AS value FROM runs') ?? 0,
      }),
    );
  return belief.leapedTo === null ? 0 : now() - belief.at;
}
