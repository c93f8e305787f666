import { spawnSync, type ExecFileOptions } from 'node:child_process';
import { basename } from 'node:path';
import { codeOf } from '../../contract/index.ts';

/** Identifies a process, even after its id has been reused. */
export interface ProcessId {
  pid: number;
  /** When it started, in the system's own format. Empty if that could not be read. */
  start: string;
}

export interface ProcessEntry extends ProcessId {
  parent: number;
  /** Its session on Linux, and its process group on other systems. */
  session: number;
  /** It has exited, and its parent has not collected its exit status yet. */
  zombie: boolean;
}

// A process's whole environment can be on its line.
const MAX_LISTING_BYTES = 256 * 2 ** 20;
const LISTING_TIMEOUT_MS = 15_000;

/** The lines that a program printed. It throws if the last one was cut short. */
export function splitListing(listing: string): string[] {
  if (listing !== '' && !listing.endsWith('\n')) throw new Error('the list was cut short');
  return listing.split(/\r?\n/).filter((line) => line.trim() !== '');
}

/** Throws unless a list of every process holds this one. On macOS a `ps` that fails can print nothing and exit 0. */
export function requireSelf<Entry extends { pid: number }>(table: Entry[]): Entry[] {
  if (table.some(({ pid }) => pid === process.pid)) return table;
  throw new Error(table.length === 0 ? 'the list was empty' : 'the list was incomplete');
}

/** Parses lines of `pid parent session state start`. It throws on any other, which may stand for a live process. */
export function parseListing(listing: string): ProcessEntry[] {
  return splitListing(listing).map((line) => {
    const [, pid, parent, session, state, start] =
      /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(.*\S)/.exec(line) ?? [];
    if (!state || !start) throw new Error('the list had a line that could not be read');
    return {
      pid: Number(pid),
      parent: Number(parent),
      session: Number(session),
      zombie: state.startsWith('Z'),
      start,
    };
  });
}

/** How to run a program that lists processes, so that its dates and its line width do not depend on the user. */
export function listingOptions(): ExecFileOptions & { encoding: 'utf8' } {
  return {
    encoding: 'utf8',
    cwd: '/',
    env: { ...process.env, LC_ALL: 'C', TZ: 'UTC', COLUMNS: undefined, COMMAND_MODE: undefined },
    windowsHide: true,
    maxBuffer: MAX_LISTING_BYTES,
    timeout: LISTING_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  };
}

/** What a program that lists processes printed. It throws if the program failed. */
export function runListing(program: string, args: string[]): string {
  const { error, status, signal, stdout } = spawnSync(program, args, listingOptions());
  if (status === 0 && !error) return stdout;
  throw new Error(`${basename(program)} failed with ${codeOf(error) ?? signal ?? `exit code ${status}`}`);
}

/** Runs a program that lists the processes in the format of `parseListing`. */
export function readListing(program: string, args: string[]): ProcessEntry[] {
  return parseListing(runListing(program, args));
}
