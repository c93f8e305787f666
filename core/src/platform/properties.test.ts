import { once } from 'node:events';
import { createServer, connect, type Socket } from 'node:net';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { awkward, chunkSizes, cutInto, holds, textOf } from '../../test/properties.ts';
import { createSandbox } from '../../test/world.ts';
import { Channel } from './channel.ts';
import { LineSplitter } from './line-splitter.ts';
import { readService } from './base/service-manager.ts';
import { launchd } from './darwin/launchd.ts';
import { readText } from '../readers/text-file.ts';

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

const SAVED = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\uFEFF${text}`),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
];

holds(
  'a text file reads the same in each encoding, with any line ends',
  200,
  fc.tuple(awkward, fc.constantFrom(...SAVED), fc.constantFrom('\n', '\r\n', '\r'), chunkSizes),
  async ([text, save, end, sizes]) => {
    const chunks = cutInto(save(text.replaceAll('\n', end)), sizes);
    expect(await readText('It', () => Readable.from(chunks))).toBe(text);
  },
);

holds(
  "a service's file records what it starts",
  200,
  fc.record({ command: fc.array(awkward), home: awkward }),
  (service) => {
    expect(readService(launchd.render(service))).toEqual(service);
  },
);
