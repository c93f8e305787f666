import { delay, type Clock } from '../timers/clock.ts';
import type { ProcessEntry, ProcessId } from './base/process-listing.ts';
import { signal } from './base/signal.ts';
import { platform } from './current.ts';

export const KILL_AFTER_MS = 5000;
const POLL_MS = 50;

/** What identifies the processes of one run. */
export interface ProcessTree {
  /** The first process, which leads a session of its own. Null if its id was never recorded. */
  leader: ProcessId | null;
  /** A `NAME=value` that all of them were started with. It also finds those that left the session. */
  marker: string | null;
  /** `platform.countForks()` when the leader started. */
  forks?: number | null | undefined;
}

const keyOf = ({ pid, start }: ProcessId): string => `${pid}@${start}`;

/** `known` holds the members found before, since a child loses the link to its parent when the parent ends. */
function findMembers(
  { leader, marker, forks }: ProcessTree,
  known: Set<string>,
  contained: number[] = [],
): ProcessEntry[] {
  const ownSession = typeof forks === 'number' && platform.noIdReusedSince(forks) ? leader?.pid : undefined;
  const table = platform.listProcesses().filter((entry) => entry.pid !== process.pid);
  const members = new Set(
    table.filter(
      (entry) =>
        known.has(keyOf(entry)) ||
        contained.includes(entry.pid) ||
        entry.session === ownSession ||
        (leader && keyOf(entry) === keyOf(leader)) ||
        (marker !== null && platform.startedWith(entry.pid, marker)),
    ),
  );
  // Once its id may have been reused, the session counts only while a known member is in it.
  for (const member of members) {
    for (const entry of table) {
      const sharesSession = member.session === leader?.pid && entry.session === member.session;
      if (sharesSession || platform.isChildOf(entry, member)) members.add(entry);
    }
  }
  for (const member of members) known.add(keyOf(member));
  return [...members].filter((member) => !member.zombie);
}

/**
 * Stops a running leader's session and descendants, and returns a function that continues them. Null where the
 * system cannot. A daemon that has left the run, such as an SSH agent, keeps running: other programs may be using it.
 */
export function pauseTree(leader: ProcessId): (() => void) | null {
  const list = (): number[] => findMembers({ leader, marker: null }, new Set()).map(({ pid }) => pid);
  return platform.pauseGroup?.(leader.pid, list) ?? null;
}

/** Sends TERM to a run's processes, then KILL after 5 s. Returns the ids of any that survive both. */
export async function endTree(tree: ProcessTree, clock: Clock): Promise<number[]> {
  const container = (tree.marker !== null && platform.containers?.find(tree.marker)) || null;
  const known = new Set<string>();
  let members = findMembers(tree, known, container?.listMembers());
  // Only these get TERM, because the processes that they start from now on are part of their clean-up.
  for (const { pid } of members) platform.terminate(pid);
  for (let waitedMs = 0; members.length > 0 && waitedMs < 2 * KILL_AFTER_MS; waitedMs += POLL_MS) {
    if (waitedMs >= KILL_AFTER_MS || !platform.terminatesGracefully) {
      container?.kill();
      for (const { pid } of members) signal(pid, 'SIGKILL');
    }
    await delay(clock, POLL_MS);
    members = findMembers(tree, known, container?.listMembers());
  }
  container?.release();
  return members.map((member) => member.pid);
}
