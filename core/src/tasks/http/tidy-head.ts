import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

export const MAX_HEAD_BYTES = 1_000_000;

const END_OF_HEAD = /\n\r?\n/;
const HEADER = /^([\w!#$%&'*+.^`|~-]+)[ \t]*(:.*)$/s;

/** Keeps the lines that are headers, and one of several equal lengths. */
function tidy(head: string): string {
  const [status, ...lines] = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  const headers = lines.flatMap((line) => HEADER.exec(line)?.slice(1).join('') ?? []);
  const lengths = headers.filter((line) => /^content-length:/i.test(line));
  const repeated =
    new Set(lengths.map((line) => line.replace(/\D/g, ''))).size === 1 ? lengths.length - 1 : 0;
  for (const line of lengths.slice(0, repeated)) headers.splice(headers.indexOf(line), 1);
  return [status, ...headers, '', ''].join('\r\n');
}

/** The socket, with the head of each response rewritten. Even when lenient, Node refuses a response for one odd line. */
export function withTidyHeads(socket: Socket): Duplex {
  const tidied = new Duplex({
    read: () => void socket.resume(),
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
    destroy: (error, done) => (socket.destroy(), done(error)),
  });
  /** Null once the body has begun. */
  let head: string | null = '';

  function receive(chunk: Buffer): void {
    if (head === null) {
      if (!tidied.push(chunk)) socket.pause();
      return;
    }
    head += chunk.toString('latin1');
    for (let end; head !== null && head.startsWith('HTTP/') && (end = END_OF_HEAD.exec(head));) {
      const [whole, rest]: [string, string] = [
        head.slice(0, end.index).replace(/\r$/, ''),
        head.slice(end.index + end[0].length),
      ];
      const isInterim: boolean = /^\S+ 1\d\d/.test(whole);
      tidied.push(tidy(whole) + (isInterim ? '' : rest), 'latin1');
      head = isInterim ? rest : null;
    }
    // The parser says what is wrong with these.
    if (head !== null && (!'HTTP/'.startsWith(head.slice(0, 5)) || head.length > MAX_HEAD_BYTES)) {
      tidied.push(head, 'latin1');
      head = null;
    }
  }

  socket.on('data', receive).on('error', (error) => tidied.destroy(error));
  socket.once('end', () => {
    // Some devices close the connection in place of the empty line.
    if (head?.endsWith('\n')) receive(Buffer.from('\r\n'));
    tidied.push(null);
  });
  return tidied;
}
