import type { Writable } from 'node:stream';
import type { Topic } from '../contract/index.ts';

export type Subscribe = (listener: (topics: Topic[] | 'all') => void) => () => void;

/** Writes topics as server-sent events until the client disconnects. */
export function streamTopics(client: Writable, subscribe: Subscribe): void {
  // Topics are merged while a client is not reading, so its backlog is one event at most.
  const unsent = new Set<Topic | 'all'>();
  function push(topics: Topic[] | 'all'): void {
    for (const topic of topics === 'all' ? [topics] : topics) unsent.add(topic);
    if (client.writableNeedDrain || unsent.size === 0) return;
    client.write(`data: ${JSON.stringify(unsent.has('all') ? 'all' : [...unsent])}\n\n`);
    unsent.clear();
  }
  client.on('drain', () => push([]));
  client.once('close', subscribe(push));
  // The client cannot know what changed before it was connected.
  push('all');
}
