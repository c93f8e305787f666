import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import {
  listingOptions,
  parseListing,
  readListing,
  requireSelf,
  runListing,
  splitListing,
  type ProcessEntry,
} from '../base/process-listing.ts';
import type { ProcessUsage } from '../base/process-usage.ts';
import { plainProgramName } from '../base/program-name.ts';

const PS = '/bin/ps';
const ENTRY = ['pid', 'ppid', 'pgid', 'stat', 'lstart'];

// Some systems take all that follows "=" for the column's title, so each column has an option of its own.
const everyProcess = (columns: string[]): string[] => [
  '-A',
  '-ww',
  ...columns.flatMap((name) => ['-o', `${name}=`]),
];

export const listProcesses = (): ProcessEntry[] => readListing(PS, everyProcess(ENTRY));

/** macOS and the BSDs print `MINUTES:SS.hh`, and POSIX asks for `[DD-]HH:MM:SS`. */
function parseCpuTime(text: string): number {
  const [, days = 0, hours = 0, minutes, seconds] = /^(?:(\d+)-)?(?:(\d+):)?(\d+):([\d.]+)$/.exec(text) ?? [];
  // A process that may not be inspected has a dash.
  if (seconds === undefined) return 0;
  return Math.round(
    (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000,
  );
}

/** Parses lines of `rss time`, in KiB and as `ps` writes a time, followed by those of `parseListing`. */
export function parseUsage(listing: string): ProcessUsage[] {
  return splitListing(listing).flatMap((line) => {
    const [, rss, time = '', rest = line] = /^\s*(\S+)\s+(\S+)(.*)/.exec(line) ?? [];
    const usage = { residentBytes: (Number(rss) || 0) * 1024, cpuMs: parseCpuTime(time) };
    return parseListing(`${rest}\n`).map((entry) => ({ ...entry, ...usage }));
  });
}

async function readColumns(columns: string[], locale = 'C'): Promise<string> {
  const options = listingOptions();
  const env = { ...options.env, LC_ALL: locale };
  return (await promisify(execFile)(PS, everyProcess(columns), { ...options, env })).stdout;
}

export async function listUsage(): Promise<ProcessUsage[]> {
  return requireSelf(parseUsage(await readColumns(['rss', 'time', ...ENTRY])));
}

/** On macOS `comm` is the program's whole path. In the C locale `ps` would spell out a name's accented letters. */
export async function findByName(name: string): Promise<number[]> {
  const rows = splitListing(await readColumns(['pid', 'stat', 'comm'], 'en_US.UTF-8')).map((line) => {
    const [, pid, state = '', program = ''] = /^\s*(\d+)\s+(\S+)\s*(.*?)\s*$/.exec(line) ?? [];
    return { pid: Number(pid), state, program };
  });
  const wanted = plainProgramName(name).normalize();
  return requireSelf(rows)
    .filter(
      ({ state, program }) => !state.startsWith('Z') && plainProgramName(program).normalize() === wanted,
    )
    .map(({ pid }) => pid);
}

/** How often each process of a listing of `pid command` has this `NAME=value` among its words. */
export function countVariable(listing: string, variable: string): Map<number, number> {
  // ps spells a byte that it cannot print in a way of its own, such as M-C.
  const pattern = variable.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/[^ -~]+/g, '\\S+');
  const word = new RegExp(` ${pattern}(?= |$)`, 'g');
  return new Map(splitListing(listing).map((line) => [parseInt(line, 10), line.match(word)?.length ?? 0]));
}

/** `withEnvironment` is this system's option for adding the environment to each command. */
export function listStartedWith(variable: string, withEnvironment: string): number[] {
  function count(options: string[]): Map<number, number> {
    const counts = countVariable(runListing(PS, [...everyProcess(['pid', 'command']), ...options]), variable);
    if (counts.has(process.pid)) return counts;
    throw new Error('the list was incomplete');
  }
  const found = [...count([withEnvironment])].filter(([, times]) => times > 0);
  if (found.length === 0) return [];
  // ps does not show where the arguments end, and a user's grep for the variable is no part of the run.
  const inArguments = count([]);
  return found.filter(([pid, times]) => times > (inArguments.get(pid) ?? 0)).map(([pid]) => pid);
}
