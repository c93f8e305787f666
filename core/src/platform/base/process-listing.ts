import { execFileSync } from 'node:child_process';

/** Identifies a process, even after its id has been reused. */
export interface ProcessId {
  pid: number;
  /** When it started, in the system's own format. */
  start: string;
}

export interface ProcessEntry extends ProcessId {
  parent: number;
  /** Its session on Linux, and its process group on other systems. */
  session: number;
  /** It has exited, and its parent has not collected its exit status yet. */
  zombie: boolean;
}

/** Parses lines of `pid parent session state start`. */
export function parseListing(listing: string): ProcessEntry[] {
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(.*\S)/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    session: Number(match[3]),
    zombie: match[4]?.startsWith('Z') === true,
    start: match[5] ?? '',
  }));
}

/** Runs a program that lists the processes in the format of `parseListing`. */
export function readListing(program: string, args: string[]): ProcessEntry[] {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return parseListing(execFileSync(program, args, { encoding: 'utf8', env, windowsHide: true }));
}
