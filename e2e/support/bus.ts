import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import type { Sandbox } from '../../core/test/sandbox.ts';

const PYTHON = '/usr/bin/python3';
const MOCK = 'org.freedesktop.DBus.Mock';

export interface BusObject {
  name: string;
  path: string;
}

/** A private session or system bus. Removing the sandbox stops it. */
export class Bus {
  readonly #sandbox: Sandbox;
  readonly #kind: 'session' | 'system';
  readonly #address: string;

  /** Processes that the sandbox starts after this call use the new bus. */
  static async start(sandbox: Sandbox, kind: 'session' | 'system'): Promise<Bus> {
    const address = `unix:path=${join(sandbox.root, `${kind}-bus`)}`;
    const config = join(sandbox.root, `${kind}-bus.conf`);
    // With the stock configuration the bus would start the machine's own services on demand.
    const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
    writeFileSync(
      config,
      `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
    );
    const daemon = spawn('dbus-daemon', [`--config-file=${config}`, '--print-address'], { env: sandbox.env });
    await once(daemon.stdout, 'data');
    sandbox.env[`DBUS_${kind.toUpperCase()}_BUS_ADDRESS`] = address;
    return new Bus(sandbox, kind, address);
  }

  private constructor(sandbox: Sandbox, kind: 'session' | 'system', address: string) {
    this.#sandbox = sandbox;
    this.#kind = kind;
    this.#address = address;
  }

  /** `args` is a tuple in GVariant's text form. */
  async call<Reply>({ name, path }: BusObject, member: string, args = '()'): Promise<Reply> {
    const words = [join(import.meta.dirname, 'dbus-call.py'), this.#address, name, path, member, args];
    return JSON.parse((await promisify(execFile)(PYTHON, words)).stdout) as Reply;
  }

  /** Starts python-dbusmock, and waits until `object` responds. */
  async mock(object: BusObject, ...args: string[]): Promise<void> {
    spawn(PYTHON, ['-m', 'dbusmock', `--${this.#kind}`, ...args], {
      env: this.#sandbox.env,
      stdio: 'ignore',
    });
    await expect(() => this.call(object, `${MOCK}.GetCalls`)).toPass({ timeout: 30_000 });
  }

  /** Adds a method to a mock. `code` is Python, and returns a value by setting `ret`. */
  async addMethod(
    mock: BusObject,
    name: string,
    inSignature: string,
    outSignature = '',
    code = '',
  ): Promise<void> {
    await this.call(
      mock,
      `${MOCK}.AddMethod`,
      `('', '${name}', '${inSignature}', '${outSignature}', '${code}')`,
    );
  }

  /** Returns the arguments of each call to a mock's method. */
  async callsOf<Args>(mock: BusObject, method: string): Promise<Args[]> {
    const [calls] = await this.call<[[number, Args][]]>(mock, `${MOCK}.GetMethodCalls`, `('${method}',)`);
    return calls.map(([, args]) => args);
  }

  async emit(mock: BusObject, signal: string, signature: string, values: string): Promise<void> {
    await this.call(mock, `${MOCK}.EmitSignal`, `('', '${signal}', '${signature}', ${values})`);
  }
}
