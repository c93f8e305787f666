import type { Socket } from 'node:net';
import type { Api } from '../engine/api.ts';
import type { FromHost, HostRequest } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';
import { findExcess, LIMITS, requestTooLarge, toErrorData, type Topic } from '../contract/index.ts';
import { Channel } from '../platform/ipc/channel.ts';
import type { SplitLine } from '../platform/ipc/line-splitter.ts';
import { listenAt } from '../platform/ipc/local-socket.ts';
import { Intake } from './request-queue.ts';
import type { ChangeFeed } from './change-feed.ts';

export interface SocketServer {
  /** Takes no more connections or requests, and finishes the ones it has. */
  refuse: () => Promise<void>;
  /** Tells the clients that the folder is free. */
  dismiss: () => void;
}

/** Serves the API at the data folder's socket, which the folder's mode keeps to its user. */
export async function serveSocket(
  home: string,
  api: Api,
  changes: ChangeFeed,
  isOpen: () => boolean,
): Promise<SocketServer> {
  const clients = new Set<Channel<HostRequest, FromHost>>();
  const answering = new Set<Promise<void>>();

  function accept(socket: Socket): void {
    const intake = new Intake(socket, answer);
    const client = new Channel<HostRequest, FromHost>(socket, (request) => intake.add(request), {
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

    async function answer({ id, method, input }: HostRequest): Promise<void> {
      if (!isOpen()) return;
      const answered = api(method, input).then((reply) => {
        client.send({ id, ...reply });
        answering.delete(answered);
      });
      answering.add(answered);
      await answered;
    }

    // A client that has stopped reading is owed one bundle of topics, however long it stalls.
    const owed = new Set<Topic>();
    const push = (topics: Topic[]): void => {
      for (const topic of topics) owed.add(topic);
      if (client.congested || owed.size === 0) return;
      client.send({ topics: [...owed] });
      owed.clear();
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
    async refuse() {
      server.close();
      await Promise.all(answering);
    },
    dismiss() {
      for (const client of clients) {
        client.send({ leaving: true });
        client.close();
      }
    },
  };
}
