import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import type { Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { Connection } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';

const REQUESTS = 2000;
// Each reply is 256 KB, so an engine that buffered every reply would grow by 500 MB.
const LARGE = { method: 'jobs.output', input: { id: 1 } };
const MAX_GROWTH_MB = 100;

test.each([
  ['an engine', true],
  ['no engine', false],
])(
  'with %s, 50 commands at once all succeed',
  async (_with, serves) => {
    const sandbox = createSandbox();
    if (serves) await sandbox.serve();
    const numbers = Array.from({ length: 50 }, (_, index) => index + 1);
    const results = await Promise.all(
      numbers.map((number) => sandbox.lull('--json', 'add', '--', `echo ${number} >> log`)),
    );
    expect(results.filter(({ code }) => code !== 0)).toEqual([]);
    const sorted = (texts: string[]): number[] => texts.map(Number).sort((a, b) => a - b);
    expect(sorted(results.map(({ stdout }) => JSON.parse(stdout).id))).toEqual(numbers);

    await sandbox.json('drain');
    await sandbox.json('wait', ...numbers.map(String));
    expect(sorted(sandbox.read('log').trim().split('\n'))).toEqual(numbers);
  },
  240_000,
);

async function serveLargeOutput() {
  const sandbox = createSandbox();
  const engine = sandbox.spawn('--json', 'serve', '--web', '0');
  const url = new URL(JSON.parse(String(await once(engine.stdout, 'data'))).url);
  await sandbox.json('add', '--', 'yes abcdefghijklmnopqrstuvwxyz | head -c 300000');
  await sandbox.json('wait', '1');
  const peakMb = (): number =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${engine.pid}/status`, 'utf8'))?.[1]) / 1000;
  const before = peakMb();
  return { sandbox, engine, url, growthMb: () => peakMb() - before };
}

/** Sends the text, and reads nothing. */
async function stall(socket: Socket, text: string): Promise<Socket> {
  onTestFinished(() => void socket.destroy());
  await once(socket.on('error', () => {}).pause(), 'connect');
  socket.write(text);
  return socket;
}

/** Each request takes a turn of the engine's event loop, so by the end every stalled request has had a turn too. */
async function serveAnother(sandbox: Sandbox): Promise<void> {
  const other = await Connection.open(sandbox.home);
  for (let turn = 0; turn < REQUESTS; turn += 1) await other?.request('jobs.count', {});
  other?.close();
  await sandbox.json('add', '--', 'true');
  expect(await sandbox.json('wait', '2')).toMatchObject([{ state: 'succeeded' }]);
}

test('stalled socket clients block neither other clients nor a stop, use little memory, and get their replies later', async () => {
  const { sandbox, engine, growthMb } = await serveLargeOutput();
  const open = (): Socket => connect(engineSocket(sandbox.home));
  const lines = (count: number, request: object): string =>
    `${JSON.stringify({ id: 1, ...request })}\n`.repeat(count);
  await stall(open(), lines(REQUESTS, LARGE));
  // Enough small replies to fill the system's buffer, and too few to fill the engine's.
  await stall(open(), lines(600, { method: 'jobs.count', input: {} }));
  const halfway = await stall(open(), `${lines(20, LARGE)}{"id": 2, "method": "sta`);
  await serveAnother(sandbox);
  expect(growthMb()).toBeLessThan(MAX_GROWTH_MB);

  let received = '';
  halfway.setEncoding('utf8').on('data', (text: string) => (received += text));
  halfway.resume().end('tus"}\n');
  await once(halfway, 'close');
  expect(received.match(/^\{"id":\d,"value"/gm)).toHaveLength(21);

  await sandbox.json('stop');
  await expect.poll(() => engine.exitCode).toBe(0);
});

test('stalled web clients block neither other clients nor a stop, and use little memory', async () => {
  const { sandbox, engine, url, growthMb } = await serveLargeOutput();
  const open = (): Socket => connect(Number(url.port), url.hostname);
  const head = (verb: string, route: string): string =>
    `${verb} ${url.pathname}${route} HTTP/1.1\r\nHost: ${url.host}\r\n`;
  const body = JSON.stringify(LARGE.input);
  const post = `${head('POST', `api/${LARGE.method}`)}Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  for (const text of [
    post.repeat(REQUESTS),
    `${head('GET', 'events')}\r\n${post.repeat(REQUESTS)}`,
    post.slice(0, 20),
    post.slice(0, -2),
  ])
    await stall(open(), text);
  await serveAnother(sandbox);
  const answer = await fetch(`${url.href}api/${LARGE.method}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body,
  });
  expect(await answer.json()).toMatchObject({ value: { nextOffset: 256 * 1024 } });
  expect(growthMb()).toBeLessThan(MAX_GROWTH_MB);

  await sandbox.json('stop');
  await expect.poll(() => engine.exitCode).toBe(0);
});
