import { readdirSync } from 'node:fs';
import { requireSelf } from '../base/process-listing.ts';
import { plainProgramName } from '../base/program-name.ts';
import { findProcess, readProcessFile } from './processes.ts';

/** The kernel cuts the name of a process to this many bytes. */
const NAME_BYTES = 15;

const decode = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

function namesOf(pid: number): string[] {
  const short = readProcessFile(pid, 'comm').slice(0, -1);
  const words = readProcessFile(pid, 'cmdline').split('\0', 3);
  // A script has its own short name, and its whole one comes after the interpreter and at most one option.
  const whole =
    short.length === NAME_BYTES ? words.filter((word) => word.split('/').at(-1)?.startsWith(short)) : [];
  // The first word counts too, because programs such as Firefox and Node rename their main thread.
  return [short, words[0] ?? '', ...whole].map((name) => plainProgramName(decode(name)));
}

export async function findByName(name: string): Promise<number[]> {
  const wanted = plainProgramName(name);
  const listed = readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) ? { pid: Number(entry) } : []));
  return requireSelf(listed)
    .map(({ pid }) => pid)
    .filter((pid) => namesOf(pid).includes(wanted) && findProcess(pid)?.zombie === false);
}
