import { fstatSync, readFileSync, statSync } from 'node:fs';
import { tryOr } from '../contract/index.ts';

/** Lets this process keep running after the terminal that started it is closed. */
export function surviveTerminal(): void {
  process.on('SIGHUP', () => {});
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').on('error', () => {});
}

/** The process that gave this one's command line, above any wrapper such as `nice` that passed it on. Linux only. */
function findCaller(pid = process.ppid): number {
  const isWrapper = readFileSync(`/proc/${pid}/cmdline`, 'utf8').endsWith(
    `\0${process.argv.slice(2).join('\0')}\0`,
  );
  const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return isWrapper ? findCaller(Number(parent)) : pid;
}

/** Whether a pipe or a file was put on standard input for this command, as opposed to for a loop or script around it. */
export function hasOwnInput(): boolean {
  const input = tryOr(() => fstatSync(0), null);
  // dash opens a file in the calling shell too, but a loop has read from its file by now.
  if (input?.isFile())
    return (
      input.size > 0 && tryOr(() => /^pos:\s*0$/m.test(readFileSync('/proc/self/fdinfo/0', 'utf8')), true)
    );
  if (!input?.isFIFO()) return false;
  const callers = tryOr(() => statSync(`/proc/${findCaller()}/fd/0`), null);
  return callers?.ino !== input.ino || callers.dev !== input.dev;
}
