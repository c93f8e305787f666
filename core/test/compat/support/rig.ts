import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { Sandbox, type Result } from '../../sandbox.ts';

// oxlint-disable-next-line typescript/no-explicit-any
export type Json = any;

/** No scenario takes this long, and the times that they set are further apart. */
export const LONGEST_MS = 5 * 60_000;
const PATIENCE_MS = 90_000;

/** Splits a command line at spaces. Single quotes keep words together. */
const toWords = (line: string): string[] =>
  [...line.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);

export const toLines = (script: string): string[] => script.trim().split(/\s*\n\s*/);

/** The keeper is started without Node's options, so it gets the clock by way of `execPath`. */
const clockModule = (offsetMs: number, node: string): string => `
  import { syncBuiltinESMExports } from 'node:module';
  import os from 'node:os';
  const now = Date.now;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [Date.now()], subclass),
  });
  Date.now = () => now() + ${offsetMs};
  os.uptime = () => 60;
  syncBuiltinESMExports();
  process.execPath = ${JSON.stringify(node)};`;

/** Runs one build of Lull from outside, in a sandbox, on a clock that can be set. */
export class Rig {
  readonly sandbox = new Sandbox();
  /** The root of the build that the next command runs. */
  build: string;
  /** What the HTTP server has been sent. */
  readonly requests: { method?: string; url?: string; type?: string; token?: unknown; body: string }[] = [];
  /** Text that differs from run to run, and the neutral text that stands for it in a fixture. */
  readonly neutral = new Map([[this.sandbox.root, '/sandbox']]);
  /** The console's address, once an engine is up. */
  address = '';
  readonly #node = join(this.sandbox.root, 'node');
  readonly #clock = join(this.sandbox.root, 'clock.mjs');
  readonly #server = createServer((request, response) => {
    void text(request).then((body) => {
      const { method, url, headers } = request;
      this.requests.push({ method, url, type: headers['content-type'], token: headers['x-token'], body });
      response.writeHead(url === '/missing' ? 404 : 200).end('{"answer":42}');
    });
  });

  static async with<Value>(build: string, work: (rig: Rig) => Promise<Value>): Promise<Value> {
    const rig = new Rig(build);
    try {
      await once(rig.#server.listen(0, '127.0.0.1'), 'listening');
      const { host, port } = new URL(rig.url);
      rig.neutral.set(`"host":"127.0.0.1","port":${port}`, '"host":"server.invalid","port":80');
      rig.neutral.set(host, 'server.invalid');
      return await work(rig);
    } finally {
      rig.#server.close().closeAllConnections();
      rig.sandbox.remove();
    }
  }

  private constructor(build: string) {
    this.build = build;
    this.sandbox.env.TZ = 'UTC';
    const script = `#!/bin/sh\nexec '${process.execPath}' --import '${this.#clock}' "$@"\n`;
    writeFileSync(this.#node, script, { mode: 0o755 });
    this.setClock(Date.now());
  }

  /** The HTTP server's address. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Sets the time for the processes that start from now on. */
  setClock(at: number): void {
    writeFileSync(this.#clock, clockModule(at - Date.now(), this.#node));
  }

  neutralize<Value>(value: Value): Value {
    let json = JSON.stringify(value);
    for (const [real, neutral] of this.neutral) json = json.replaceAll(real, neutral);
    return JSON.parse(json) as Value;
  }

  node(...args: string[]): ChildProcessWithoutNullStreams {
    return spawn(this.#node, ['--', ...args], {
      cwd: this.sandbox.work,
      env: this.sandbox.env,
      timeout: LONGEST_MS,
    });
  }

  spawn(line: string): ChildProcessWithoutNullStreams {
    return this.node(join(this.build, 'scripts/lull.js'), ...toWords(line));
  }

  run(line: string): Promise<Result> {
    return finish(this.spawn(line));
  }

  /** Runs the command lines in order, in one process. */
  async runMany(lines: string[]): Promise<Result[]> {
    const file = join(this.sandbox.root, 'results.json');
    const runner = this.node(
      join(import.meta.dirname, 'run-many.js'),
      join(this.build, 'scripts/lull.js'),
      file,
    );
    runner.stdin.end(JSON.stringify(lines.map(toWords)));
    const { code, stderr } = await finish(runner);
    if (code !== 0) throw new Error(`The commands from "${lines[0]}" on exited ${code}: ${stderr}`);
    return JSON.parse(readFileSync(file, 'utf8')) as Result[];
  }

  /** Runs one command on each line, and returns their JSON. It throws if one fails. */
  async must(script: string): Promise<Json[]> {
    const lines = toLines(script);
    const results = await this.runMany(lines.map((line) => `--json ${line}`));
    return results.map(({ code, stdout, stderr }, index) => {
      if (code !== 0) throw new Error(`lull ${lines[index]} exited ${code}: ${stderr}`);
      return JSON.parse(stdout);
    });
  }

  /** Starts an engine, and waits until its web console is up. */
  async serve(): Promise<ChildProcessWithoutNullStreams> {
    const engine = this.spawn('serve --web 0');
    let printed = '';
    for (const stream of [engine.stdout, engine.stderr]) stream.on('data', (chunk) => (printed += chunk));
    this.address = await waitFor('the engine to start', () => {
      if (engine.exitCode !== null) throw new Error(`lull serve exited ${engine.exitCode}: ${printed}`);
      return /http:\/\/127\.0\.0\.1:\d+\/[^/\s]+\//.exec(printed)?.[0];
    });
    this.neutral.set(this.address, 'http://console.invalid/');
    return engine;
  }

  async reply(method: string, input: object = {}): Promise<Json> {
    return (
      await fetch(`${this.address}api/${method}`, { method: 'POST', body: JSON.stringify(input) })
    ).json();
  }

  async call(method: string, input: object = {}): Promise<Json> {
    const { value, error } = await this.reply(method, input);
    if (error) throw new Error(`${method} ${JSON.stringify(input)} failed: ${error.message}`);
    return value;
  }

  /** Calls a method until its result has these fields, and returns that result. */
  async until(method: string, input: object, fields: Record<string, unknown>): Promise<Json> {
    let last: Json;
    const describe = () => `${method} to return ${JSON.stringify(fields)}, not ${JSON.stringify(last)}`;
    return waitFor(describe, async () => {
      last = await this.call(method, input);
      const isMet = ([key, value]: [string, unknown]) => JSON.stringify(last[key]) === JSON.stringify(value);
      return Object.entries(fields).every(isMet) && last;
    });
  }
}

async function finish(child: ChildProcessWithoutNullStreams): Promise<Result> {
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode ?? -1, stdout, stderr };
}

export async function stop(child: ChildProcessWithoutNullStreams, signal?: NodeJS.Signals): Promise<void> {
  child.kill(signal);
  await once(child, 'exit');
}

/** Polls until `read` returns something truthy. The recorder runs outside Vitest, and so has no `expect.poll`. */
export async function waitFor<Value>(
  what: string | (() => string),
  read: () => Value | false | undefined | Promise<Value | false | undefined>,
): Promise<Value> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(40)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${typeof what === 'string' ? what : what()}`);
}

/** Runs a script with Node, and returns what it printed. It throws if the script fails. */
export async function runScript(rig: Rig, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await finish(rig.node(...args));
  if (code !== 0) throw new Error(`${args[0]} exited ${code}:\n${stdout}${stderr}`);
  return stdout;
}
