import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Sensors } from '../../../src/contract/index.ts';
import type { Scenario } from '../common/scenario.ts';

export const NEEDS = ['path', 'drive', 'ac', 'check'] as const;
export type NeedName = (typeof NEEDS)[number];

const CHECK = 'test -e /is-ready';

/** What jobs wait for: a path, a mounted drive, mains power, a check that passes, and the user's absence. */
export class Surroundings {
  /** Each need that does not hold. Runs with a higher id than its value were claimed when the engine could know that. */
  readonly missing = new Map<NeedName, number>();
  readonly #scenario: Scenario;
  readonly #path: string;
  readonly #mountPoint: string;
  /** The user is there or away, since this monotonic time. */
  #user = { isThere: true, since: 0 };

  constructor(scenario: Scenario, root: string) {
    [this.#scenario, this.#path, this.#mountPoint] = [scenario, join(root, 'needed'), join(root, 'drive')];
    for (const folder of [this.#path, this.#mountPoint]) mkdirSync(folder);
  }

  readonly sensors: Sensors = {
    idle: () => ({ source: 'input', idleMs: this.#user.isThere ? 0 : this.#sinceMs, locked: false }),
    power: () => (this.missing.has('ac') ? 'battery' : 'mains'),
    charge: () => null,
    metered: async () => null,
    keepAwake: () => ({ held: () => true, release: () => {} }),
  };

  /** How long the user has been at the machine. Null while they are away. */
  get userThereMs(): number | null {
    return this.#user.isThere ? this.#sinceMs : null;
  }

  get #sinceMs(): number {
    return this.#scenario.machine.clock.monotonic() - this.#user.since;
  }

  setUserThere(isThere: boolean): void {
    if (isThere === this.#user.isThere) return;
    this.#scenario.trace.note(isThere ? 'the user returns' : 'the user leaves');
    this.#user = { isThere, since: this.#scenario.machine.clock.monotonic() };
  }

  textOf(need: NeedName): string {
    return {
      path: `path:${this.#path}`,
      drive: `path:${this.#mountPoint}`,
      ac: 'ac',
      check: `check:${CHECK}`,
    }[need];
  }

  /** The mount point stays while the drive is away. Only its device shows whether the drive is there. */
  withDevice<Found extends { dev: number | bigint } | undefined>(path: unknown, stats: Found): Found {
    const isMounted = path === this.#mountPoint && !this.missing.has('drive');
    return stats && isMounted ? Object.assign(stats, { dev: Number(stats.dev) + 1 }) : stats;
  }

  /** The exit code of a shell line. Undefined unless the line is the check. */
  runCheck(line: string): number | undefined {
    return line.includes(CHECK) ? Number(this.missing.has('check')) : undefined;
  }

  takeAway(need: NeedName): void {
    if (this.missing.has(need)) return;
    this.#scenario.trace.note(`the ${need} need stops holding`);
    this.#scenario.trace.count('needs taken away');
    this.missing.set(need, Infinity);
    if (need === 'path') rmSync(this.#path, { recursive: true });
  }

  /** From now on the engine has no excuse for not knowing that the need is missing. */
  becameKnowable(need: NeedName, lastRunId: number): void {
    if (this.missing.get(need) === Infinity) this.missing.set(need, lastRunId);
  }

  bringBack(need: NeedName): void {
    if (!this.missing.delete(need)) return;
    this.#scenario.trace.note(`the ${need} need holds again`);
    if (need === 'path') mkdirSync(this.#path);
  }
}
