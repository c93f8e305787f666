import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import type { Topic } from '../contract/index.ts';
import { streamTopics } from './events.ts';

test.each<[last: Topic[] | 'all', bundle: string]>([
  [['queues'], '["jobs","queues"]'],
  ['all', '"all"'],
])('a client that stalls gets one merged event, when the last topics are %j', async (last, bundle) => {
  const client = new PassThrough({ highWaterMark: 1, encoding: 'utf8' });
  let publish = (_topics: Topic[] | 'all'): void => {};
  streamTopics(client, (listener) => {
    publish = listener;
    return () => {};
  });
  for (let count = 0; count < 1000; count++) publish(['jobs']);
  publish(last);

  let heard = '';
  client.on('data', (text: string) => (heard += text));
  await expect.poll(() => heard).toBe(`data: "all"\n\ndata: ${bundle}\n\n`);
});
