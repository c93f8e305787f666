import { execFile } from 'node:child_process';
import { pause, type Clock } from '../timers/clock.ts';
import {
  isChildOf,
  listProcesses,
  noIdRecycledSince,
  startedWith,
  type ProcessEntry,
  type ProcessId,
} from './process-table.ts';

export const KILL_AFTER_MS = 5000;
const LOOK_EVERY_MS = 50;

/** How to know the processes of one run. */
export interface Tree {
  /** The first process, which leads a session of its own. Null when its id was never written down. */
  leader: ProcessId | null;
  /** A `NAME=value` that all of them were started with, which also finds those that left the session. */
  marker: string | null;
  /** `countForks()` when the leader started. */
  forks?: number | null | undefined;
}

const keyOf = ({ pid, start }: ProcessId): string => `${pid}@${start}`;

/** `known` holds the members found before, since a child loses the link to its parent when that one ends. */
function findMembers({ leader, marker, forks }: Tree, known: Set<string>): ProcessEntry[] {
  const ownSession = noIdRecycledSince(forks) ? leader?.pid : undefined;
  const table = listProcesses().filter((entry) => entry.pid !== process.pid);
  const members = new Set(
    table.filter(
      (entry) =>
        known.has(keyOf(entry)) ||
        entry.session === ownSession ||
        (leader && keyOf(entry) === keyOf(leader)) ||
        (marker !== null && startedWith(entry.pid, marker)),
    ),
  );
  // Once its number may have been recycled, the session is only trusted while a known member is in it.
  for (const member of members) {
    for (const entry of table) {
      if (isChildOf(entry, member) || (member.session === leader?.pid && entry.session === member.session)) {
        members.add(entry);
      }
    }
  }
  for (const member of members) known.add(keyOf(member));
  return [...members].filter((member) => !member.zombie);
}

/** A running leader's session and descendants. */
export function listFamily(leader: ProcessId): number[] {
  return findMembers({ leader, marker: null }, new Set()).map((member) => member.pid);
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has just ended, or is another user's. Either way the next look tells.
  }
}

/** Kills a child that leads a group of its own, with that group. On Windows, with its descendants. */
export function killGroup(pid: number): void {
  if (process.platform !== 'win32') signal(-pid, 'SIGKILL');
  else execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => {});
}

/** Sends TERM to a run's processes, then KILL after 5 s. Answers with the ids of any that outlast even that. */
export async function endTree(tree: Tree, clock: Clock): Promise<number[]> {
  const known = new Set<string>();
  let members = findMembers(tree, known);
  // Only these get TERM: what they start from here on is their own clearing up.
  for (const { pid } of members) {
    signal(pid, 'SIGTERM');
    // A stopped process cannot act on TERM.
    if (process.platform !== 'win32') signal(pid, 'SIGCONT');
  }
  for (let waitedMs = 0; members.length > 0 && waitedMs < 2 * KILL_AFTER_MS; waitedMs += LOOK_EVERY_MS) {
    // On Windows TERM kills at once, so there is no clearing up to wait for.
    if (waitedMs >= KILL_AFTER_MS || process.platform === 'win32')
      for (const { pid } of members) signal(pid, 'SIGKILL');
    await pause(clock, LOOK_EVERY_MS);
    members = findMembers(tree, known);
  }
  return members.map((member) => member.pid);
}
