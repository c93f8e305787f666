import { readdirSync } from 'node:fs';
import { plainProgramName } from '../base/program-name.ts';
import { readKernelFile } from './kernel-file.ts';
import { findProcess } from './processes.ts';

/** The kernel cuts the name of a process to this many bytes. */
const NAME_BYTES = 15;

const decode = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

function namesOf(pid: string): string[] {
  const short = readKernelFile(`/proc/${pid}/comm`).slice(0, -1);
  const words = readKernelFile(`/proc/${pid}/cmdline`).split('\0', 3);
  // A script has its own short name, and its whole one comes after the interpreter and at most one option.
  const whole =
    short.length === NAME_BYTES ? words.filter((word) => word.split('/').at(-1)?.startsWith(short)) : [];
  // The first word counts too, because programs such as Firefox and Node rename their main thread.
  return [short, words[0] ?? '', ...whole].map((name) => plainProgramName(decode(name)));
}

export async function findProgram(name: string): Promise<number[]> {
  const wanted = plainProgramName(name);
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry) && namesOf(entry).includes(wanted))
    .map(Number)
    .filter((pid) => findProcess(pid)?.zombie === false);
}
