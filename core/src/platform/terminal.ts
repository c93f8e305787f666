import { fstatSync } from 'node:fs';
import { tryOr } from '../contract/index.ts';
import { platform } from './current.ts';

/** Lets this process keep running after the terminal that started it is closed. */
export function surviveTerminal(): void {
  process.on('SIGHUP', () => {});
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').on('error', () => {});
}

/** Whether a pipe or a file was put on standard input for this command, as opposed to for a loop or script around it. */
export function hasOwnInput(): boolean {
  const input = tryOr(() => fstatSync(0), null);
  if (!input || !(input.isFIFO() || (input.isFile() && input.size > 0))) return false;
  return !tryOr(() => platform.isCallersInput?.(input), false);
}
