import type { Writable } from 'node:stream';
import type { Topic } from '../contract/index.ts';

export type Subscribe = (listener: (topics: Topic[] | 'all') => void) => () => void;

/** Writes topics as server-sent events until the client goes. */
export function streamTopics(client: Writable, subscribe: Subscribe): void {
  // A client that has stopped reading is owed one bundle, however long it stalls.
  const owed = new Set<Topic | 'all'>();
  function push(topics: Topic[] | 'all'): void {
    for (const topic of topics === 'all' ? [topics] : topics) owed.add(topic);
    if (client.writableNeedDrain || owed.size === 0) return;
    client.write(`data: ${JSON.stringify(owed.has('all') ? 'all' : [...owed])}\n\n`);
    owed.clear();
  }
  client.on('drain', () => push([]));
  client.once('close', subscribe(push));
  // The client cannot know what changed before it was connected.
  push('all');
}
