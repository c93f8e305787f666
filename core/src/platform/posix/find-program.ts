import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { plainProgramName } from '../base/program-name.ts';

/** On macOS `comm` is the program's whole path, and `ww` keeps it from being cut. */
export async function findProgram(name: string): Promise<number[]> {
  const args = ['-axww', '-o', 'pid=,stat=,comm='];
  const { stdout } = await promisify(execFile)('/bin/ps', args, { timeout: 30_000, maxBuffer: 64_000_000 });
  const rows = [...stdout.matchAll(/^\s*(\d+)\s+(\S+)\s+(.*\S)/gm)];
  if (rows.length === 0) throw new Error('The list of processes came back empty');
  const wanted = plainProgramName(name);
  return rows
    .filter(
      ([, , state = '', program = '']) => !state.startsWith('Z') && plainProgramName(program) === wanted,
    )
    .map(([, pid]) => Number(pid));
}
