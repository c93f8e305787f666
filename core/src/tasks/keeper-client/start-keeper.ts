import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'node:path';
import type { Invocation } from '../../platform/base/platform.ts';
import type { KeeperContainer } from '../../platform/base/run-container.ts';
import { platform } from '../../platform/current.ts';
import { withoutMountsThatCanHang } from '../../platform/user-files/program-start.ts';
import { startStopwatch, type Clock } from '../../timers/clock.ts';
import type { RunFiles } from '../output/run-files.ts';

/** Starts keepers, each in a session of its own, and in a container of its own where the system has one. */
export class KeeperStarter {
  readonly #files: RunFiles;
  readonly #clock: Clock;
  #isResting = (): boolean => false;

  constructor(files: RunFiles, clock: Clock) {
    this.#files = files;
    this.#clock = clock;
  }

  /** Returns the keeper's name once it is listening. */
  async start(): Promise<string> {
    mkdirSync(this.#files.live, { recursive: true });
    // A keeper runs nothing until an engine connects, so a second try cannot start a job twice.
    const contained = this.#isResting() ? null : await this.#startContained().catch(() => null);
    if (contained) return contained;
    const { name, invocation } = this.#plan();
    await this.#spawn(invocation);
    return name;
  }

  #plan(): { name: string; invocation: Invocation } {
    const name = `keeper-${randomBytes(4).toString('hex')}`;
    const main = createRequire(import.meta.url).resolve('#keeper');
    return { name, invocation: [process.execPath, [main, this.#files.root, name]] };
  }

  async #startContained(): Promise<string | null> {
    const { name, invocation } = this.#plan();
    const container = platform.containers?.forKeeper?.(name, invocation);
    if (!container) return null;
    await this.#spawn(container.invocation, container);
    return name;
  }

  #spawn(invocation: Invocation, container?: KeeperContainer): Promise<void> {
    const { NODE_OPTIONS: _options, ...env } = process.env;
    const child = spawn(...platform.withoutDescriptors(...invocation), {
      cwd: parse(this.#files.root).root,
      env: {
        ...env,
        ...container?.env,
        PATH: withoutMountsThatCanHang(process.env.PATH ?? platform.defaultPath),
        ELECTRON_RUN_AS_NODE: '1',
      },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
      windowsHide: true,
    });
    const cancelTimeout =
      container &&
      this.#clock.after(container.timeoutMs, () => {
        if (child.pid === undefined || container.holds(child.pid)) return;
        const elapsedMs = startStopwatch(this.#clock);
        this.#isResting = () => elapsedMs() < container.restMs;
        platform.killGroup(child.pid);
      });
    return new Promise<void>((resolve, reject) => {
      let stderr = '';
      child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
      child.once('error', reject);
      child.once('close', (code, signal) => {
        reject(
          new Error(/^\w*Error.*/m.exec(stderr)?.[0] ?? `it ended with ${signal ?? `exit code ${code}`}`),
        );
      });
      child.stdout.once('data', () => {
        child.stdout.destroy();
        child.stderr.destroy();
        child.unref();
        resolve();
      });
    }).finally(cancelTimeout);
  }
}
