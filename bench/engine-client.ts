import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../core/dist/client/connection.js';
import { unwrap, type Call } from '../core/dist/contract/index.js';
import type { Sandbox } from '../core/test/sandbox.ts';
import { expect } from '../e2e/support/app.ts';
import { perSecond } from './figures.ts';

/** Calls the running engine over its socket, since starting the CLI would take longer than what is measured. */
export async function connectToEngine({ home }: Sandbox): Promise<Call> {
  let connection: Connection | null = null;
  await expect.poll(async () => (connection = await Connection.open(home))).not.toBeNull();
  return async (method, input) => {
    const reply = await connection?.request(method, input);
    if (!reply) throw new Error('The engine has closed the connection.');
    return unwrap<typeof method>(reply);
  };
}

/** Returns jobs a second, from resuming a paused queue until the catalog has settled its last job. */
export async function resumedRate(call: Call, name: string): Promise<number> {
  const { succeeded, pending } = await call('jobs.count', {});
  return perSecond(pending, async () => {
    await call('queues.resume', { name });
    while ((await call('jobs.count', {})).succeeded < succeeded + pending) await sleep(50);
  });
}
