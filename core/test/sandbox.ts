import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const LAUNCHER = join(import.meta.dirname, '../../scripts/lull.js');

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

export function isAlive(pid: number): boolean {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A shell line that waits until a file of this name exists, so that a test decides when a job continues. */
export function until(name: string): string {
  return `until [ -e ${name} ]; do sleep 0.05; done`;
}

/** An isolated user environment: a data folder, a home folder and a working folder. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'lull-')));
  readonly home = join(this.root, 'data');
  readonly userHome = join(this.root, 'user');
  readonly work = join(this.root, 'work');
  readonly env: Record<string, string> = {
    PATH: '/usr/local/bin:/usr/bin:/bin',
    HOME: this.userHome,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    LULL_HOME: this.home,
    LULL_TEST_SANDBOX: this.root,
    // Through the machine's own system bus an engine would find the real desktop, and delay real sleep.
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(this.root, 'no-bus')}`,
  };

  /** A command that wraps `lull`, as `nice` or `nsenter` would. */
  wrapper: string[] = [];
  launcher = LAUNCHER;

  constructor() {
    mkdirSync(this.userHome);
    mkdirSync(this.work);
  }

  path(name: string): string {
    return join(this.work, name);
  }

  write(name: string, content: string | Uint8Array = '', mode = 0o644): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content, { mode });
    return this.path(name);
  }

  /** Empty while the file does not exist. */
  read(name: string): string {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), 'utf8') : '';
  }

  /** Runs the CLI in the work folder. */
  lull(...args: string[]): Promise<Result> {
    return new Promise((resolve) => {
      const options = { cwd: this.work, env: this.env, maxBuffer: 1e8 };
      execFile(...this.#command(args), options, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
      );
    });
  }

  /** Runs the CLI with --json, and throws unless it exits 0 or 1. */
  // oxlint-disable-next-line typescript/no-explicit-any
  async json(...args: string[]): Promise<any> {
    const { code, stdout, stderr } = await this.lull('--json', ...args);
    if (code !== 0 && code !== 1) throw new Error(`lull ${args.join(' ')} exited ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  spawn(...args: string[]): ChildProcessWithoutNullStreams {
    return spawn(...this.#command(args), { cwd: this.work, env: this.env });
  }

  /** Starts a headless engine, and waits until it is up. */
  serve(): Promise<ChildProcessWithoutNullStreams> {
    const engine = this.spawn('serve');
    return new Promise((resolve, reject) => {
      engine.stdout.once('data', () => resolve(engine));
      engine.once('exit', (code) => reject(new Error(`lull serve exited ${code}: ${engine.stderr.read()}`)));
    });
  }

  /** The live processes that were started for this sandbox, with their command lines. */
  processes(): { pid: number; command: string }[] {
    return readdirSync('/proc').flatMap((name) => {
      try {
        const command = readFileSync(`/proc/${name}/cmdline`, 'utf8').replaceAll('\0', ' ');
        const environment = readFileSync(`/proc/${name}/environ`, 'utf8');
        const ours =
          environment.includes(`LULL_TEST_SANDBOX=${this.root}\0`) || command.includes(`${this.root}/`);
        return ours && /^\d+$/.test(name) ? [{ pid: Number(name), command }] : [];
      } catch {
        return [];
      }
    });
  }

  keepers(): number[] {
    return this.processes()
      .filter(({ command }) => command.includes('keeper/main.js'))
      .map(({ pid }) => pid);
  }

  remove(): void {
    // A unit test cannot have started a process, and searching /proc after each one would slow them all.
    for (const { pid } of process.env.LULL_UNIT_TEST ? [] : this.processes()) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #command(args: string[]): [string, string[]] {
    const [program = '', ...rest] = [...this.wrapper, process.execPath, this.launcher, ...args];
    return [program, rest];
  }
}
