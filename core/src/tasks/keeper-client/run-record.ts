import { appendFileSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tryOr, unlessMissing } from '../../contract/index.ts';
import type { ProcessId } from '../../platform/base/process-listing.ts';
import type { Placing } from './staging.ts';
import type { Exit } from './protocol.ts';

export interface KeeperId extends ProcessId {
  name: string;
  boot: string;
}

interface HookProcess {
  marker: string;
  leader?: ProcessId;
  forks?: number | null;
}

/** A run's record: a file of JSON lines, each of which adds fields. */
export interface RunRecord {
  /** The keeper that took the run, or `fenced` when a recovery came first. The first line decides. */
  takenBy?: KeeperId | 'fenced';
  marker?: string;
  killAfterMs?: number | undefined;
  leader?: ProcessId;
  forks?: number | null;
  /** The command has succeeded, but its writes may be only in memory. It counts for nothing after a reboot. */
  unflushed?: Exit;
  /** Its result is on the disk, and about to be renamed. This counts after a reboot too. */
  placing?: Placing;
  /** The latest hook that the keeper started for the run, or null once that has ended. Here the last line decides. */
  hook?: HookProcess | null;
  /** How the run ended, before its `finally` hook. */
  ended?: Exit;
  exit?: Exit;
}

/** A recovery holds up all other work, so it gives a command that lost its keeper no longer than this to clean up. */
const LONGEST_RECOVERY_WAIT_MS = 60_000;

export function killAfterInRecovery({ killAfterMs }: RunRecord): number | undefined {
  return killAfterMs && Math.min(killAfterMs, LONGEST_RECOVERY_WAIT_MS);
}

/** The processes that the run may still have: those of a hook that was running, or else its command's. */
export function treeOf({
  hook,
  leader,
  marker,
  forks,
}: RunRecord): (Omit<HookProcess, 'leader'> & { leader: ProcessId | null }) | null {
  if (hook) return { ...hook, leader: hook.leader ?? null };
  return marker ? { leader: leader ?? null, marker, forks: forks ?? null } : null;
}

export function appendRecord(path: string, fields: RunRecord): void {
  // The newline in front keeps this line whole after one that a full disk cut short.
  appendFileSync(path, `\n${JSON.stringify(fields)}\n`, { mode: 0o600 });
}

export async function flushRecord(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

const parseLine = (line: string): RunRecord => tryOr(() => JSON.parse(line) as RunRecord, {});

export function readRecord(path: string): RunRecord {
  const text = unlessMissing(() => readFileSync(path, 'utf8'), '');
  const lines = text.split('\n').filter(Boolean);
  return lines
    .map(parseLine)
    .reduce<RunRecord>(
      (record, line) => ({ ...line, ...record, ...(line.hook !== undefined && { hook: line.hook }) }),
      {},
    );
}

/**
 * Decides the race between a keeper that is about to start a run and a recovery that is about to requeue its job.
 * Appends are atomic, so both read the same first line.
 */
export function takeRecord(path: string, fields: RunRecord): RunRecord {
  appendRecord(path, fields);
  return readRecord(path);
}
