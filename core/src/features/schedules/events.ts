import { Catalog } from '../../catalog/catalog.ts';
import { defineEvent } from '../../catalog/events.ts';
import type { MissedRange } from '../../contract/index.ts';
import type { JobChange } from '../../queue/events.ts';

/** `range` holds only the newly missed occurrences. If they lengthen a stored range, it has that range's id. */
export const occurrencesMissed = defineEvent<{ range: MissedRange; lengthens: boolean }>(
  'occurrences missed',
);

/** A run was replaced by the next, and so was the one before it. It is given as the failure that it counts as. */
export const replacedAgain = defineEvent<JobChange>('replaced again');

export const scheduleRenamed = defineEvent<{ from: string; to: string }>('schedule renamed');

/** Another schedule's work has ended, and that is an event for this one. */
export const followerDue = defineEvent<{ scheduleId: number }>('follower due');

/** A firing threw, or the schedule has become broken. */
export const scheduleFailed = defineEvent<{ schedule: string; error: unknown }>('schedule failed');

/** Calls the listener after each commit that records a miss. Returns the function that stops listening. */
export function onMissed(catalog: Catalog, listener: (range: MissedRange) => void): () => void {
  return catalog.on(occurrencesMissed, ({ range }) => catalog.afterCommit(() => listener(range)));
}
