// One of several processes on a catalog. Usage: worker.js HOME drain|merge
import { z } from 'zod';
import { defineTask, openEngine } from '@lull/core';

const [home, mode] = process.argv.slice(2);
const engine = openEngine({ home, synchronous: 'normal' });
const count = defineTask({
  kind: 'count',
  payload: z.number(),
  merge: (pending, amount) => ({ type: 'with', payload: pending.payload + amount }),
});
const ran = [];
engine.handle(count, ({ payload }) => void ran.push(payload));

if (mode === 'merge') for (let i = 0; i < 250; i += 1) engine.enqueue(count, 1, { key: 'total' });
else await Promise.all([engine.drain(), engine.recover()]);
await engine.close();
console.log(JSON.stringify(ran));
