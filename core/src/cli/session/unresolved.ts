import type { Session } from './session.ts';

/** The failures that `lull retry --failed` would retry, in one queue or in all. */
export async function countUnresolved(session: Session, queue?: string): Promise<number> {
  return (await session.call('jobs.count', { queue, states: ['failed'], unresolved: true })).failed;
}
