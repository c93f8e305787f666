import { defineTask, openEngine } from '@lull/core';
import { z } from 'zod';

const payload = z.object({ index: z.number() });
const task = defineTask({ kind: 'measured', payload });
const otherTask = defineTask({ kind: 'other', payload });

export function open({ folder, synchronous, slots = 1 }) {
  const engine = openEngine({ home: folder, synchronous });
  engine.setQueue('default', { concurrency: slots });
  return {
    add: (data) => engine.enqueue(task, data),
    addMany: (list) => engine.enqueueMany(task, list),
    addDelayed: (list) => engine.enqueueMany(task, list, { delayMs: 86_400_000 }),
    addOfOtherKind: (list) => engine.enqueueMany(otherTask, list),
    async drain(count, handler) {
      engine.handle(task, handler);
      await engine.drain({ maxJobs: count });
    },
    // The library has no background loop, so the caller drains after adding.
    listen(handler) {
      engine.handle(task, handler);
      return (data) => {
        engine.enqueue(task, data);
        return engine.drain();
      };
    },
    close: () => engine.close(),
  };
}
