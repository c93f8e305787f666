import { once } from 'node:events';
import { chmodSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request, type IncomingMessage, type RequestOptions } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../contract/index.ts';
import { Sandbox } from '../../test/sandbox.ts';
import type { Reply, Topic } from '../contract/index.ts';
import { DEFAULT_PORT, listen } from './listen.ts';
import { serveWeb, type WebOptions, type WebServer } from './server.ts';

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = new Sandbox();
  sandbox.write('console/index.html', '<p>The console</p>');
  sandbox.write('console/assets/index.js', 'start();');
  sandbox.write('private.js', 'not for the web');
});
afterEach(() => sandbox.remove());

type Asking = [path: string, more?: RequestOptions, body?: string];

interface Answer {
  status: number | undefined;
  headers: IncomingMessage['headers'];
  body: string;
}

interface Served extends WebServer {
  port: number;
  base: string;
  token: string;
  calls: string[];
  listeners: Set<(topics: Topic[] | 'all') => void>;
  open: (...asking: Asking) => Promise<IncomingMessage>;
  ask: (...asking: Asking) => Promise<Answer>;
}

async function serve(options: Partial<WebOptions> = {}): Promise<Served> {
  const calls: string[] = [];
  const listeners = new Set<(topics: Topic[] | 'all') => void>();
  const web = await serveWeb({
    home: sandbox.home,
    port: 0,
    consoleFolder: sandbox.path('console'),
    async call(method, input) {
      calls.push(method);
      return { value: method === 'metrics' ? 'lull_up 1\n' : { method, input } };
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    ...options,
  });
  onTestFinished(web.close);
  const { port, pathname: base } = new URL(web.url);

  async function open(path: string, more: RequestOptions = {}, body?: string): Promise<IncomingMessage> {
    const method = path.includes('api/') ? 'POST' : 'GET';
    const sent = request({ host: '127.0.0.1', port, path, method, agent: false, ...more }).end(body);
    return ((await once(sent, 'response')) as [IncomingMessage])[0];
  }
  async function ask(...args: Asking): Promise<Answer> {
    const response = await open(...args);
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { ...web, port: Number(port), base, token: base.slice(1, -1), calls, listeners, open, ask };
}

const ROUTES = ['', 'assets/index.js', 'api/status', 'events', 'metrics'];

test('the token, in the path or as a bearer, opens the console, the API and metrics', async () => {
  const { ask, base, token } = await serve();
  for (const [root, headers] of [
    [base, {}],
    ['/', { authorization: `Bearer ${token}` }],
  ] as const) {
    expect((await ask(`${root}?from=bookmark`, { headers })).body).toBe('<p>The console</p>');
    expect((await ask(`${root}assets/index.js`, { headers })).body).toBe('start();');
    expect(JSON.parse((await ask(`${root}api/jobs.get`, { headers }, '{"id":"é"}')).body)).toEqual({
      value: { method: 'jobs.get', input: { id: 'é' } },
    });
    expect(await ask(`${root}metrics`, { headers })).toMatchObject({
      body: 'lull_up 1\n',
      headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' },
    });
  }
  expect(await ask(`/${token}`)).toMatchObject({ status: 307, headers: { location: base } });
});

test('the page for links needs no token, holds none, and is refused to another host', async () => {
  const { ask, token, calls } = await serve();
  for (const path of ['/link', '/link.js', '/link.css']) {
    const answer = await ask(path);
    expect(answer).toMatchObject({ status: 200, headers: { 'referrer-policy': 'no-referrer' } });
    expect(JSON.stringify(answer)).not.toContain(token);
    expect((await ask(path, { headers: { host: 'example.test' } })).status).toBe(403);
    expect((await ask(path, { method: 'POST' })).status).toBe(401);
  }
  expect((await ask('/link/assets/index.js')).status).toBe(401);
  expect(calls).toEqual([]);
});

test('a missing or wrong token gets nothing', async () => {
  const { ask, token, calls, listeners } = await serve();
  for (const route of ROUTES) {
    const answers = [await ask(`/${route}`), await ask(`/${route}?token=${token}`)];
    for (const wrong of ['', token.slice(0, -1), `${token}0`, 'z'.repeat(token.length)]) {
      answers.push(await ask(`/${wrong}/${route}`));
      answers.push(await ask(`/${route}`, { headers: { authorization: `Bearer ${wrong}` } }));
    }
    for (const answer of answers) {
      expect(answer).toMatchObject({ status: 401, body: expect.stringMatching(/^The token is missing/) });
      expect(JSON.stringify(answer)).not.toContain(token);
    }
  }
  expect([calls, listeners.size]).toEqual([[], 0]);
});

test.each([
  { host: 'example.test' },
  { host: 'localhost.example.test:5855' },
  { host: '127.0.0.1.example.test' },
  { host: 'example.test', origin: 'http://example.test' },
  { origin: 'http://example.test' },
  { origin: 'null' },
  { origin: '' },
  { host: 'localhost:5855', origin: 'http://localhost:3000' },
  { host: 'localhost:5855', origin: 'https://localhost:5855' },
])('a request with the headers %j gets nothing, even with the token', async (headers) => {
  const { ask, base, calls, listeners } = await serve();
  for (const route of ROUTES) expect((await ask(base + route, { headers })).status).toBe(403);
  expect([calls, listeners.size]).toEqual([[], 0]);
});

test.each(['localhost:9000', '127.0.0.1:1', '[::1]:8080', 'localhost'])(
  'the local end of a tunnel, %s, is served',
  async (host) => {
    const { ask, base } = await serve();
    const headers = { host, origin: `http://${host}` };
    expect((await ask(`${base}api/status`, { headers })).status).toBe(200);
  },
);

test('every response forbids framing, sniffing and referrers, and none allows another origin', async () => {
  const { ask, base } = await serve();
  for (const path of ['/', base, `${base}api/status`, `${base}metrics`, `${base}missing`]) {
    const { headers } = await ask(path);
    expect(headers).toMatchObject({
      'content-security-policy': expect.stringMatching(/^default-src 'none';.*frame-ancestors 'none'/),
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    });
    expect(Object.keys(headers).join()).not.toMatch(/access-control|cookie/);
  }
});

test('nothing outside the console’s folder is served, and a method is never called by GET', async () => {
  const { ask, base, calls } = await serve();
  for (const path of [
    '../private.js',
    'assets/../../private.js',
    '..%2Fprivate.js',
    sandbox.path('private.js'),
  ])
    expect((await ask(base + path)).status).toBe(404);
  expect(await ask(`${base}api/status`, { method: 'GET' })).toMatchObject({
    status: 405,
    headers: { allow: 'POST' },
  });
  expect(calls).toEqual([]);
});

test('a body that is not JSON, or is too large, is refused with the reason', async () => {
  const { ask, base, calls } = await serve();
  const post = (body: string): Promise<Answer> => ask(`${base}api/status`, {}, body);
  expect(await post('{"id":')).toMatchObject({ status: 400, body: expect.stringContaining('is not JSON') });
  expect(await post('{}'.padEnd(LIMITS.requestBytes + 1))).toMatchObject({
    status: 413,
    body: expect.stringContaining('larger than 16 MB'),
  });
  expect(calls).toEqual([]);
  expect((await post('{}'.padEnd(LIMITS.requestBytes))).status).toBe(200);
});

test('an engine’s error is a reply to a call, and a failed scrape of metrics', async () => {
  const reply: Reply = { error: { code: 'unavailable', message: 'The engine is away.', hint: null } };
  const { ask, base } = await serve({ call: async () => reply });
  expect(await ask(`${base}api/status`)).toMatchObject({ status: 200, body: JSON.stringify(reply) });
  expect(await ask(`${base}metrics`)).toMatchObject({ status: 503, body: 'The engine is away.\n' });
});

test('topics are pushed until the client leaves or the server closes', async () => {
  const { open, base, listeners, close } = await serve();
  const [leaving, staying] = [await open(`${base}events`), await open(`${base}events`)];
  let heard = '';
  staying.on('data', (chunk) => (heard += chunk)).on('error', () => {});
  leaving.destroy();
  await expect.poll(() => listeners.size).toBe(1);

  for (const listener of listeners) listener(['jobs', 'queues']);
  await expect.poll(() => heard).toBe('data: "all"\n\ndata: ["jobs","queues"]\n\n');
  await close();
  await expect.poll(() => listeners.size).toBe(0);
});

test('the token is private and outlives a restart, unless its file is removed or emptied', async () => {
  const file = join(sandbox.home, 'web-token');
  const { token } = await serve();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  chmodSync(file, 0o644);
  expect((await serve()).token).toBe(token);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  writeFileSync(file, '\n');
  const second = (await serve()).token;
  expect(second).toMatch(/^[0-9a-f]{48}$/);
  rmSync(file);
  expect(new Set([token, second, (await serve()).token]).size).toBe(3);
});

test('a port that was asked for is that port or an error, and a default port in use is replaced by a free one', async () => {
  const first = await serve({ port: undefined });
  await expect(serve({ port: first.port })).rejects.toMatchObject({
    code: 'conflict',
    message: `Port ${first.port} is already in use.`,
  });
  await expect(serve({ port: 70_000 })).rejects.toThrow('70000 is not a port.');
  expect([first.port, DEFAULT_PORT]).not.toContain((await serve({ port: undefined })).port);
});

test('only loopback is listened on', async () => {
  const server = createServer();
  onTestFinished(() => void server.close());
  const port = await listen(server, 0);
  expect(server.address()).toMatchObject({ address: '127.0.0.1', port });
});
