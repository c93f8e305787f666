import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { IDEMPOTENCY_HEADER, toErrorData, type Reply } from '../contract/index.ts';
import { authorize } from './authorize.ts';
import { CONTENT_POLICY, readConsoleFile } from './console-files.ts';
import { streamTopics, type Subscribe } from './events.ts';
import { readInput } from './input.ts';
import { LINK_FILES } from './link-page.ts';
import { listen } from './listen.ts';
import { readOrCreateToken } from './token.ts';

export interface WebOptions {
  home: string;
  /** If omitted, it is the default port, or a free one if that is taken. 0 is any free one. */
  port?: number | undefined;
  /** The folder of the built console. */
  consoleFolder: string;
  call: (method: string, input: unknown, key?: string) => Promise<Reply>;
  subscribe: Subscribe;
}

export interface WebServer {
  /** The console's address, with the token in it. */
  url: string;
  close: () => Promise<void>;
}

const COMMON_HEADERS = new Map([
  ['Content-Security-Policy', CONTENT_POLICY],
  // The address holds the token.
  ['Referrer-Policy', 'no-referrer'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Cache-Control', 'no-store'],
]);

// A browser sends one at a time. Node would accept hundreds from a client that reads nothing, and buffer every response.
const MAX_PENDING_REQUESTS = 8;

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

function sendReply(response: ServerResponse, status: number, reply: Reply): void {
  const body = JSON.stringify(reply);
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(body);
}

async function respond(
  { consoleFolder, call, subscribe }: WebOptions,
  route: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const verb = route.startsWith('api/') ? 'POST' : 'GET';
  if (request.method !== verb) return sendText(response.setHeader('Allow', verb), 405, `Use ${verb}.`);

  if (verb === 'POST') {
    const read = await readInput(request);
    if ('error' in read) return sendReply(response, read.status, { error: read.error });
    const key = request.headers[IDEMPOTENCY_HEADER.toLowerCase()]?.toString();
    return sendReply(response, 200, await call(route.slice('api/'.length), read.input, key));
  }
  if (route === 'events')
    return streamTopics(response.writeHead(200, { 'Content-Type': 'text/event-stream' }), subscribe);
  if (route === 'metrics') {
    const reply = await call('metrics', {});
    if ('error' in reply) return sendText(response, 503, reply.error.message);
    response.writeHead(200, { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' }).end(reply.value);
    return;
  }
  const file = await readConsoleFile(consoleFolder, route);
  if (file) response.writeHead(200, file.headers).end(file.body);
  else sendText(response, 404, 'There is nothing at this address.');
}

/** Serves the console, the API and metrics on loopback, to whoever has the data folder's token. */
export async function serveWeb(options: WebOptions): Promise<WebServer> {
  const token = readOrCreateToken(options.home);
  const pending = new WeakMap<Socket, number>();
  const server = createServer((request, response) => {
    response.setHeaders(COMMON_HEADERS);
    const { socket } = request;
    const count = (change: number): number => {
      const total = (pending.get(socket) ?? 0) + change;
      pending.set(socket, total);
      return total;
    };
    response.once('finish', () => count(-1));
    if (count(1) > MAX_PENDING_REQUESTS)
      return sendText(response, 429, 'Read the earlier responses before you send more requests.');
    const access = authorize(request, token);
    if ('status' in access) {
      const open = access.status === 401 && request.method === 'GET' && LINK_FILES.get(request.url ?? '');
      if (open) return void response.writeHead(200, { 'Content-Type': open.type }).end(open.body);
      if (access.status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
      return sendText(response.setHeader('Connection', 'close'), access.status, access.reason);
    }
    // The console's addresses are relative, and without the slash they would lose the token.
    if (access.route === null) return void response.writeHead(307, { Location: `/${token}/` }).end();
    respond(options, access.route, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendReply(response, 500, { error: toErrorData(error) });
    });
  });
  const port = await listen(server, options.port);
  return {
    url: `http://127.0.0.1:${port}/${token}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        // A stream of events never ends by itself.
        server.closeAllConnections();
      }),
  };
}
