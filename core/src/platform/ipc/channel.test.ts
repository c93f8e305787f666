import { once } from 'node:events';
import { createServer, connect, type Socket } from 'node:net';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { awkward, chunkSizes, cutInto, holds, textOf } from '../../../test/properties.ts';
import { createSandbox } from '../../../test/world.ts';
import { Channel } from './channel.ts';
import { LineSplitter } from './line-splitter.ts';

holds(
  'however a stream is cut, each line comes out whole, or once as too long',
  500,
  fc.tuple(textOf(['a', 'é', '😀', '\r', '\n'], 40), fc.integer({ min: 1, max: 20 }), chunkSizes),
  ([text, most, sizes]) => {
    const splitter = new LineSplitter(most);
    const lines = cutInto(Buffer.from(`${text}\n`), sizes).flatMap((chunk) => splitter.push(chunk));
    expect(lines.map((line) => (line.tooLong ? null : line.text))).toEqual(
      text.split('\n').map((line) => (Buffer.byteLength(line) > most ? null : line)),
    );
  },
);

/** The messages that a channel parses from what `write` sends through a real socket. */
async function received(write: (socket: Socket) => void): Promise<unknown[]> {
  const path = createSandbox().path('socket');
  const server = createServer().listen(path);
  onTestFinished(() => void server.close());
  const messages: unknown[] = [];
  write(connect(path).on('error', () => {}));
  const [socket] = await once(server, 'connection');
  await new Channel(socket, (message) => messages.push(message)).closed;
  server.close();
  return messages;
}

holds(
  'any messages cross a socket unchanged and in order',
  30,
  fc.array(fc.record({ text: fc.oneof(awkward, fc.string({ unit: 'binary' })), id: fc.nat() })),
  async (messages) => {
    const got = await received((socket) => {
      const channel = new Channel(socket, () => {});
      for (const message of messages) channel.send(message);
      socket.end();
    });
    expect(got).toEqual(messages);
  },
);

test('a reply can be larger than any request, and nothing after an invalid line is delivered', async () => {
  const got = await received((socket) => socket.end(`["${'x'.repeat(40e6)}"]\nnonsense\n["after"]\n`));
  expect(got.map((message) => String(message).length)).toEqual([40e6]);
});
