import { QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createQueryClient, invalidateTopics } from './push.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

interface Watched {
  /** Changes the value and pushes the topics. */
  change: (topics: Parameters<typeof invalidateTopics>[1]) => void;
  shown: () => number | undefined;
  reads: () => number;
}

function watchJobs(readMs: number): Watched {
  const client = createQueryClient();
  let value = 0;
  const queryFn = vi.fn(() => new Promise<number>((resolve) => setTimeout(resolve, readMs, value)));
  const observer = new QueryObserver(client, { queryKey: ['value'], queryFn, meta: { reads: ['jobs'] } });
  observer.subscribe(() => {});
  return {
    change(topics) {
      value += 1;
      invalidateTopics(client, topics);
    },
    shown: () => observer.getCurrentResult().data,
    reads: () => queryFn.mock.calls.length,
  };
}

test('a query is read again for its own topics and a new engine, and for nothing else', async () => {
  const { change, reads } = watchJobs(1);
  await vi.advanceTimersByTimeAsync(60_000);
  change(['timers']);
  expect(reads()).toBe(1);
  change(['timers', 'jobs']);
  await vi.advanceTimersByTimeAsync(10);
  expect(reads()).toBe(2);
  change('all');
  expect(reads()).toBe(3);
});

test('a push during the first load is not lost', async () => {
  const { change, shown } = watchJobs(50);
  await vi.advanceTimersByTimeAsync(10);
  change(['jobs']);
  await vi.advanceTimersByTimeAsync(100);
  expect(shown()).toBe(1);
});

test('a slow query keeps updating under a stream of pushes, and ends on the last value', async () => {
  const { change, shown, reads } = watchJobs(450);
  for (let push = 0; push < 20; push += 1) {
    await vi.advanceTimersByTimeAsync(100);
    change(['jobs']);
  }
  expect(shown()).toBeGreaterThan(10);
  await vi.advanceTimersByTimeAsync(1000);
  expect(shown()).toBe(20);
  expect(reads()).toBe(6);
});
