import { once } from 'node:events';

const LINE_FEED = 0x0a;

/** Takes a job's output, as bytes in any encoding. */
export type Write = (bytes: Buffer) => Promise<void>;

export const writeToStdout: Write = async (bytes) => {
  if (!process.stdout.write(bytes)) await once(process.stdout, 'drain');
};

/** A last line with no line feed counts as a line. */
export function lastLines(bytes: Buffer, count: number): Buffer {
  let start = bytes.length;
  for (let left = count; left > 0 && start > 0; left -= 1)
    start = start < 2 ? 0 : bytes.lastIndexOf(LINE_FEED, start - 2) + 1;
  return bytes.subarray(start);
}

/** Puts a tag and a tab before each line. `end` closes a last line that has no line feed. */
export function tagLines(tag: string, to: Write): { write: Write; end: () => Promise<void> } {
  const prefix = Buffer.from(`${tag}\t`);
  let isInLine = false;
  const write: Write = (bytes) => {
    const pieces: Buffer[] = [];
    for (let from = 0; from < bytes.length;) {
      const next = bytes.indexOf(LINE_FEED, from) + 1 || bytes.length;
      if (!isInLine) pieces.push(prefix);
      pieces.push(bytes.subarray(from, next));
      isInLine = bytes[next - 1] !== LINE_FEED;
      from = next;
    }
    return to(Buffer.concat(pieces));
  };
  return { write, end: () => to(Buffer.from(isInLine ? '\n' : '')) };
}
