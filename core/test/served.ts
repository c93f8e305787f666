import { expect, onTestFinished } from 'vitest';
import { Connection } from '../src/client/connection.ts';
import { unwrap, type Call, type JobDetail, type NewJob } from '../src/contract/index.ts';
import type { Sandbox } from './sandbox.ts';

/** Starts `lull serve` in a process of its own, and connects to it. */
export async function serve(sandbox: Sandbox) {
  const engine = await sandbox.serve();
  const connection = await Connection.open(sandbox.home);
  onTestFinished(() => connection?.close());
  const call: Call = async (method, input) => {
    const reply = await connection?.request(method, input);
    if (!reply) throw new Error('The engine has closed the connection.');
    return unwrap<typeof method>(reply);
  };
  const add = async (job: NewJob): Promise<number> =>
    (await call('jobs.add', { cwd: sandbox.work, ...job })).id;
  const expectJob = (id: number, expected: Partial<JobDetail>): Promise<void> =>
    expect.poll(() => call('jobs.get', { id })).toMatchObject(expected);
  /** Adds a job, and returns it with its output once it has ended. */
  async function run(command: string | string[], options: NewJob = {}) {
    const id = await add({ command, ...options });
    await expectJob(id, { finishedAt: expect.any(String) });
    return { ...(await call('jobs.get', { id })), output: (await call('jobs.output', { id })).text };
  }
  return { engine, call, add, expectJob, run };
}
