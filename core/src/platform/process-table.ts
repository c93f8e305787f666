import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** A process, told apart from a later one with the same id. */
export interface ProcessId {
  pid: number;
  /** When it started, in the system's own terms. */
  start: string;
}

export interface ProcessEntry extends ProcessId {
  parent: number;
  /** Its session on Linux and its process group on other systems. */
  session: number;
  /** It has exited, and waits for its parent to notice. */
  zombie: boolean;
  /** Its processor time with that of the children it has waited for, in ticks of 10 ms. Only Linux tells. */
  cpuTicks?: number;
}

function readProc(pid: number): ProcessEntry | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The program's name comes in brackets and may itself hold brackets and spaces. See proc_pid_stat(5).
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const zombie = (fields[0] === 'Z' || fields[0] === 'X') && fields[17] === '1';
    return {
      pid,
      parent: Number(fields[1]),
      session: Number(fields[3]),
      start: fields[19] ?? '',
      zombie,
      cpuTicks: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0),
    };
  } catch {
    return null;
  }
}

function readListing(program: string, args: string[]): ProcessEntry[] {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return parseListing(execFileSync(program, args, { encoding: 'utf8', env, windowsHide: true }));
}

/** Reads lines of `pid parent session state start`. */
export function parseListing(listing: string): ProcessEntry[] {
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(.*\S)/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    session: Number(match[3]),
    zombie: match[4]?.startsWith('Z') === true,
    start: match[5] ?? '',
  }));
}

// One process without a creation date would fail the whole command.
const WINDOWS_LISTING =
  "Get-CimInstance Win32_Process | ? CreationDate | % { '{0} {1} 0 R {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() }";

/** On Windows an orphan keeps its dead parent's id, which a later process can have taken. */
export function isChildOf(entry: ProcessEntry, parent: ProcessId, platform = process.platform): boolean {
  return entry.parent === parent.pid && (platform !== 'win32' || BigInt(entry.start) >= BigInt(parent.start));
}

export function listProcesses(): ProcessEntry[] {
  if (process.platform === 'win32')
    return readListing('powershell', ['-NoProfile', '-Command', WINDOWS_LISTING]);
  if (process.platform !== 'linux') return readListing('/bin/ps', ['-axo', 'pid=,ppid=,pgid=,stat=,lstart=']);
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (readProc(Number(name)) ?? []) : []));
}

function findProcess(pid: number): ProcessEntry | null {
  return process.platform === 'linux'
    ? readProc(pid)
    : (listProcesses().find((entry) => entry.pid === pid) ?? null);
}

export function identify(pid: number): ProcessId {
  return { pid, start: findProcess(pid)?.start ?? '' };
}

export function isRunning({ pid, start }: ProcessId): boolean {
  const entry = findProcess(pid);
  return entry !== null && !entry.zombie && entry.start === start;
}

function readNumber(path: string, pattern: RegExp): number | null {
  try {
    return Number(pattern.exec(readFileSync(path, 'latin1'))?.[1]) || null;
  } catch {
    return null;
  }
}

/** How many processes and threads have been started since the boot. Only Linux tells. */
export function countForks(): number | null {
  return readNumber('/proc/stat', /^processes (\d+)/m);
}

/** Ids are handed out in a circle, so none comes round again until most of the others have been used. */
export function noIdRecycledSince(forks: number | null | undefined): boolean {
  const [now, ids] = [countForks(), readNumber('/proc/sys/kernel/pid_max', /(\d+)/)];
  return typeof forks === 'number' && now !== null && ids !== null && now - forks < ids / 2;
}

/** Whether a process was started with this `NAME=value`. Only Linux tells. */
export function startedWith(pid: number, variable: string): boolean {
  try {
    return `\0${readFileSync(`/proc/${pid}/environ`, 'latin1')}`.includes(`\0${variable}\0`);
  } catch {
    return false;
  }
}
