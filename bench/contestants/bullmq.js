import { Queue, Worker } from 'bullmq';

export async function open({ redisPort, slots = 1 }) {
  const connection = { host: '127.0.0.1', port: redisPort };
  const queue = new Queue('measured', { connection });
  await queue.obliterate({ force: true });
  const add = (data) => queue.add('measured', data);
  let worker;
  return {
    add,
    addMany: (list) => queue.addBulk(list.map((data) => ({ name: 'measured', data }))),
    drain(count, handler) {
      const { promise, resolve } = Promise.withResolvers();
      let left = count;
      worker = new Worker('measured', async () => handler(), { connection, concurrency: slots });
      worker.on('completed', () => --left === 0 && resolve());
      return promise;
    },
    async listen(handler) {
      worker = new Worker('measured', async () => handler(), { connection });
      await worker.waitUntilReady();
      return add;
    },
    async close() {
      await worker?.close();
      await queue.close();
    },
  };
}
