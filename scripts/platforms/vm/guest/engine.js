import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for the engine, and returns a function that calls it. Starting the CLI for each call would take far longer. */
export async function connectToEngine(home = '/home/user/lull') {
  const path = `${home}/engine.sock`;
  let socket = connect(path);
  while (!(await once(socket, 'connect').catch(() => null))) {
    await sleep(1000);
    socket = connect(path);
  }
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  let lastId = 0;
  /** @type {(method: string, input: object) => Promise<any>} One call at a time. */
  return async (method, input) => {
    const id = ++lastId;
    socket.write(`${JSON.stringify({ id, method, input })}\n`);
    for (let next; !(next = await lines.next()).done;) {
      const reply = JSON.parse(next.value);
      if (reply.id !== id) continue;
      if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
      return reply.value;
    }
    throw new Error(`The engine ended before it answered ${method}.`);
  };
}
