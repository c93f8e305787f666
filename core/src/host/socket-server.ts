import type { Socket } from 'node:net';
import type { Api } from '../engine/api.ts';
import type { FromHost, HostRequest } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';
import { findExcess, LIMITS, requestTooLarge, toErrorData, type Topic } from '../contract/index.ts';
import { Channel } from '../platform/ipc/channel.ts';
import type { SplitLine } from '../platform/ipc/line-splitter.ts';
import { listenAt } from '../platform/ipc/local-socket.ts';
import { RequestQueue } from './request-queue.ts';
import type { ChangeFeed } from './change-feed.ts';

export interface SocketServer {
  /** Accepts no more connections or requests, and waits for the requests in flight. */
  stopAccepting: () => Promise<void>;
  /** Tells the clients that the folder is free, and closes their connections. */
  disconnectClients: () => void;
}

/** Serves the API on the data folder's socket. The folder's mode restricts the socket to its user. */
export async function serveSocket(
  home: string,
  api: Api,
  changes: ChangeFeed,
  isOpen: () => boolean,
): Promise<SocketServer> {
  const clients = new Set<Channel<HostRequest, FromHost>>();
  const inFlight = new Set<Promise<void>>();

  function accept(socket: Socket): void {
    const requests = new RequestQueue(socket, handle);
    const client = new Channel<HostRequest, FromHost>(socket, (request) => requests.add(request), {
      maxBytes: LIMITS.requestBytes,
      accepts,
    });

    function accepts({ text, tooLong }: SplitLine): boolean {
      const excess = tooLong ? requestTooLarge() : findExcess(text);
      // A client writes the id first, so it can be read from a request that is never parsed.
      if (excess)
        client.send({
          id: Number(/^\s*\{\s*"id"\s*:\s*(\d+)/.exec(text)?.[1] ?? 0),
          error: toErrorData(excess),
        });
      return !excess;
    }

    async function handle({ id, method, input, key }: HostRequest): Promise<void> {
      if (!isOpen()) return;
      const replied = api(method, input, key).then((reply) => {
        client.send({ id, ...reply });
        inFlight.delete(replied);
      });
      inFlight.add(replied);
      await replied;
    }

    // Topics for a client that is not reading are merged into one set, so that they take bounded memory.
    const unsent = new Set<Topic>();
    const push = (topics: Topic[]): void => {
      for (const topic of topics) unsent.add(topic);
      if (client.congested || unsent.size === 0) return;
      client.send({ topics: [...unsent] });
      unsent.clear();
    };
    const unsubscribe = changes.subscribe(push);
    socket.on('drain', () => push([]));
    clients.add(client);
    void client.closed.then(() => {
      unsubscribe();
      clients.delete(client);
    });
  }

  const server = await listenAt(engineSocket(home), accept);
  return {
    async stopAccepting() {
      server.close();
      await Promise.all(inFlight);
    },
    disconnectClients() {
      for (const client of clients) {
        client.send({ leaving: true });
        client.close();
      }
    },
  };
}
