import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { LAUNCHER, type Sandbox } from './sandbox.ts';

export interface WorkerProcess {
  process: ChildProcess;
  /** All that it has printed. */
  printed: () => string;
  exited: Promise<unknown>;
}

export interface WorkerSettings {
  url: string;
  queue?: string;
  flags?: string[];
  env?: Record<string, string>;
}

/** Starts `lull worker` with a data folder of its own, as on another machine, and waits until it has connected. */
export async function startWorker(
  sandbox: Sandbox,
  name: string,
  { url, queue = 'away', flags = [], env }: WorkerSettings,
): Promise<WorkerProcess> {
  const key = env?.LULL_REMOTE_KEY ? [] : ['--key-file', join(sandbox.home, 'remote.key')];
  const [program, ...launch] = [...sandbox.wrapper, process.execPath, LAUNCHER];
  const child = spawn(
    program,
    [...launch, 'worker', '--remote', url, '--queue', queue, '--name', name, ...key, ...flags],
    {
      env: { ...sandbox.env, LULL_HOME: join(sandbox.root, name), WHERE: name, ...env },
    },
  );
  const exited = once(child, 'exit');
  let printed = '';
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (printed += text).includes('Connected') && resolve());
    child.once('close', (code) => reject(new Error(`The worker exited ${code}: ${printed}`)));
  });
  return { process: child, printed: () => printed, exited };
}
