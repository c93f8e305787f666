import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { catalogFile } from '../../src/catalog/backup-files.ts';
import type { Sandbox } from '../sandbox.ts';
import { system } from './processes.ts';

const TIMEOUT_MS = 60_000;

/** `start-up` lasts until the engine has opened its catalog, and `recovery` until it prints that it is running. */
export const PHASES = ['start-up', 'recovery', 'work'] as const;
export type Phase = (typeof PHASES)[number];

/** A real `lull serve` process. */
export class EngineProcess {
  readonly #child: ChildProcess;
  readonly #sandbox: Sandbox;
  readonly #startedAt = Date.now();
  readonly #catalog: string;
  readonly #exited: Promise<unknown>;
  #phase: Phase = 'start-up';
  #stderr = '';

  constructor(sandbox: Sandbox, onRecovered: () => void) {
    const child = (this.#child = sandbox.spawn('serve'));
    this.#sandbox = sandbox;
    this.#catalog = catalogFile(sandbox.home);
    this.#exited = once(child, 'exit');
    child.stdout.once('data', () => {
      this.#phase = 'work';
      onRecovered();
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (this.#stderr += text));
  }

  /** Throws if the engine has ended by itself. */
  phase(): Phase {
    const { pid = 0, exitCode, signalCode } = this.#child;
    const ending = exitCode ?? signalCode;
    if (ending !== null) throw new Error(`lull serve ended by itself, with ${ending}. ${this.#stderr}`);
    if (
      this.#phase === 'start-up' &&
      system.hasOpenedCatalog({ pid, startedAt: this.#startedAt }, this.#catalog)
    )
      this.#phase = 'recovery';
    return this.#phase;
  }

  /** Returns how long it waited. */
  async waitForPhase(phase: Phase): Promise<number> {
    const since = performance.now();
    while (PHASES.indexOf(this.phase()) < PHASES.indexOf(phase)) {
      if (performance.now() - since > TIMEOUT_MS)
        throw new Error(`lull serve is stuck in its ${this.#phase}.`);
      await sleep(2);
    }
    return performance.now() - since;
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exited;
    // On Windows a process that it was just starting can hold these open for good.
    for (const stream of [this.#child.stdout, this.#child.stderr]) stream?.destroy();
  }

  async stop(): Promise<void> {
    const { pid } = this.#child;
    if (pid !== undefined) await system.askToStop(this.#sandbox, pid);
    await this.#exited;
  }
}
