import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Sandbox } from './sandbox.ts';

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await promisify(probe.close.bind(probe))();
  return port;
}

/** A real Redis on loopback, with appendonly on. It is killed with its sandbox. */
export class RedisServer {
  readonly port: number;
  readonly #sandbox: Sandbox;
  readonly #arguments: string[];
  #process: ChildProcess | undefined;

  static async start(sandbox: Sandbox, ...settings: string[]): Promise<RedisServer> {
    const server = new RedisServer(sandbox, await freePort(), settings);
    await server.start();
    return server;
  }

  private constructor(sandbox: Sandbox, port: number, settings: string[]) {
    this.port = port;
    this.#sandbox = sandbox;
    // prettier-ignore
    this.#arguments = [
      '--bind', '127.0.0.1', '--port', String(port), '--dir', mkdtempSync(join(sandbox.root, 'redis-')),
      '--appendonly', 'yes', '--save', '',
      // A new title would overwrite the environment, which the sandbox uses to find its processes.
      '--set-proc-title', 'no',
      ...settings,
    ];
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  start(): Promise<void> {
    const server = (this.#process = spawn('redis-server', this.#arguments, { env: this.#sandbox.env }));
    return new Promise((resolve, reject) => {
      let log = '';
      server.stdout.on('data', (text) => (log += text).includes('Ready to accept') && resolve());
      server.once('error', reject).once('exit', () => reject(new Error(`Redis ended: ${log}`)));
    });
  }

  async stop(): Promise<void> {
    this.#process?.kill();
    if (this.#process) await once(this.#process, 'exit');
  }

  async send(...command: string[]): Promise<string> {
    return (
      await promisify(execFile)('redis-cli', ['-p', String(this.port), ...command], { maxBuffer: 1e8 })
    ).stdout.trim();
  }
}
