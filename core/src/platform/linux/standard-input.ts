import { readFileSync, statSync, type Stats } from 'node:fs';

/** The process that gave this one's command line, above any wrapper such as `nice` that passed it on. */
function findCaller(pid = process.ppid): number {
  const isWrapper = readFileSync(`/proc/${pid}/cmdline`, 'utf8').endsWith(
    `\0${process.argv.slice(2).join('\0')}\0`,
  );
  const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return isWrapper ? findCaller(Number(parent)) : pid;
}

export function isCallersInput(input: Stats): boolean {
  // dash opens a file in the calling shell too, but a loop has read from its file by now.
  if (input.isFile()) return !/^pos:\s*0$/m.test(readFileSync('/proc/self/fdinfo/0', 'utf8'));
  const { dev, ino } = statSync(`/proc/${findCaller()}/fd/0`);
  return dev === input.dev && ino === input.ino;
}
