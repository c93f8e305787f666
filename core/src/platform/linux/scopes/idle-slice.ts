import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { readCgroup, readCpuMs, writeCgroup } from './cgroup.ts';
import { CGROUP_ROOT, MANAGER_TIMEOUT_MS } from './manager.ts';

/** A weight counts only against siblings, so this is beside app.slice. A dash in its name would nest it in another. */
export const IDLE_SLICE = 'lull_idle.slice';

const CHECK_MS = 500;
const PERIOD_MICROS = 100_000;
/** In cores. Below this, the rest of the machine counts as resting. */
const RESTING = 0.15;
const MOST_HEADROOM = 0.5;
const LEAST_QUOTA = 0.01;

/**
 * How many cores idle work may use, or null for all. `outside` is how many are in use outside the user's manager.
 * That work may want more than it got, so it is given headroom, and takes the machine back within a few checks.
 */
export function planIdleQuota(cores: number, outside: number): number | null {
  if (outside < RESTING) return null;
  return Math.max(LEAST_QUOTA, cores - outside - Math.min(outside, MOST_HEADROOM));
}

/**
 * The slice of all idle work. Its weight makes it yield to the user's apps. A login session, such as one over SSH or
 * a desktop that systemd did not start, is beside the whole manager instead, with an equal weight that only root can
 * change. So while idle work runs, the slice also has a quota of what the rest of the machine leaves.
 */
export class IdleSlice {
  readonly #manager: string;
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  #hasWeight = false;
  #runs = 0;
  #timer: NodeJS.Timeout | undefined;
  #last: { at: number; outsideMs: number } | null = null;

  constructor(manager: string, env: NodeJS.ProcessEnv) {
    this.#manager = manager;
    this.#folder = `${manager}/${IDLE_SLICE}`;
    this.#env = env;
    // A daemon that a job left behind would keep the last quota for ever.
    process.once('exit', () => this.#timer && this.#setQuota(null));
  }

  /** Call it once a run's scope is in the slice. It returns the function to call when the run has ended. */
  join(): () => void {
    this.#setWeight();
    this.#runs += 1;
    // Kept from one run to the next, or a batch of short jobs would never be checked.
    this.#timer ??= setInterval(() => this.#check(), CHECK_MS).unref();
    if (!this.#last) this.#check();
    return () => void (this.#runs -= 1);
  }

  #setWeight(): void {
    if (readCgroup(this.#folder, 'cpu.weight') === '1' || this.#hasWeight) return;
    this.#hasWeight = true;
    const args = ['--user', 'set-property', '--runtime', IDLE_SLICE, 'CPUWeight=1'];
    execFile('systemctl', args, { env: this.#env, timeout: MANAGER_TIMEOUT_MS }, (error) => {
      this.#hasWeight = !error;
    });
  }

  #check(): void {
    const now = { at: performance.now(), outsideMs: this.#readOutsideMs() };
    const last = this.#runs > 0 ? this.#last : null;
    const outside = last ? (now.outsideMs - last.outsideMs) / (now.at - last.at) : 0;
    this.#setQuota(planIdleQuota(availableParallelism(), outside));
    this.#last = this.#runs > 0 ? now : null;
    if (this.#runs > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  /** Written directly, because asking the manager twice a second would cost more than it gives back. */
  #setQuota(cores: number | null): void {
    const quota = cores === null ? 'max' : Math.round(cores * PERIOD_MICROS);
    writeCgroup(this.#folder, 'cpu.max', `${quota} ${PERIOD_MICROS}`);
  }

  /** The root's own figure would include the kernel's threads, which also work for idle jobs. */
  #readOutsideMs(): number {
    const slices = readdirSync(CGROUP_ROOT).filter((name) => name.endsWith('.slice'));
    const allMs = slices.reduce((sum, name) => sum + (readCpuMs(`${CGROUP_ROOT}/${name}`) ?? 0), 0);
    return allMs - (readCpuMs(this.#manager) ?? 0);
  }
}
