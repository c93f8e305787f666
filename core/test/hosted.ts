import { expect, onTestFinished } from 'vitest';
import { methods, unwrap, type Call, type JobDetail, type NewJob } from '../src/contract/index.ts';
import { Host, type HostOptions } from '../src/host/host.ts';
import type { Sandbox } from './sandbox.ts';
import { createSandbox } from './world.ts';

export interface Hosted {
  sandbox: Sandbox;
  host: Host;
  /** Also checks each reply against the contract. */
  call: Call;
  /** Adds a job: a command that runs in the work folder, or an HTTP request. */
  add: (what: string | string[] | NewJob, options?: NewJob) => Promise<number>;
  finished: (id: number) => Promise<JobDetail>;
  output: (id: number) => Promise<string>;
  run: (what: string | string[] | NewJob, options?: NewJob) => Promise<JobDetail & { output: string }>;
}

/** A host inside the test's process, with a real catalog, socket and keeper. */
export async function startHosted(
  options: Partial<HostOptions> = {},
  sandbox = createSandbox(),
): Promise<Hosted> {
  const started = await Host.startOrConnect({
    home: sandbox.home,
    kind: 'headless',
    env: sandbox.env,
    ...options,
  });
  if (!('host' in started)) throw new Error('Another host is up.');
  const { host } = started;
  onTestFinished(() => host.stop('leave'));

  const call: Call = async (method, input) => {
    const value = unwrap<typeof method>(await host.api(method, input));
    expect(methods[method].output.parse(value)).toEqual(value);
    return value;
  };
  const add: Hosted['add'] = async (what, more) => {
    const spec = typeof what === 'string' || Array.isArray(what) ? { command: what } : what;
    return (await call('jobs.add', { cwd: sandbox.work, ...spec, ...more })).id;
  };
  const finished: Hosted['finished'] = async (id) => {
    await expect.poll(async () => (await call('jobs.get', { id })).finishedAt).not.toBeNull();
    return call('jobs.get', { id });
  };
  const output: Hosted['output'] = async (id) => (await call('jobs.output', { id })).text;
  const run: Hosted['run'] = async (what, more) => {
    const id = await add(what, more);
    return { ...(await finished(id)), output: await output(id) };
  };
  return { sandbox, host, call, add, finished, output, run };
}
