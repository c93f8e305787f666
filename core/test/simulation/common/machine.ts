import type { Machine } from '../../../src/platform/machine.ts';
import type { Liveness } from '../../../src/platform/process-probe.ts';
import type { SinceBoot } from '../../../src/timers/clock.ts';
import { createTestClock, type TestClock } from '../../../src/timers/test-clock.ts';

/** A fake operating system: the time, the zone, the boot and the processes. */
export class SimulatedMachine implements Machine {
  readonly clock: TestClock;
  currentZone: string;
  /** The monotonic time of the latest crash of a process. */
  crashedAt = -1;
  /** The latest time that the clock showed before it was set back. */
  #furthest = 0;
  #boot: { id: string; at: number };
  #sleptMs = 0;
  #atBoot: SinceBoot = { awakeMs: 0, upMs: 0 };
  readonly #processes = new Map<string, Liveness>();

  constructor(start: number, zone: string) {
    this.clock = createTestClock(start);
    this.currentZone = zone;
    this.#boot = { id: '0', at: start };
  }

  get furthest(): number {
    return Math.max(this.#furthest, this.clock.now());
  }

  /** The time that has really passed, for a scenario that tells a `sleep` from a `jump`. */
  get trueMs(): number {
    return this.clock.monotonic() + this.#sleptMs;
  }

  sinceBoot = (): SinceBoot => ({
    awakeMs: this.clock.monotonic() - this.#atBoot.awakeMs,
    upMs: this.trueMs - this.#atBoot.upMs,
  });
  zone = (): string => this.currentZone;
  boot = (): { id: string; at: number } => this.#boot;
  isCurrentBoot = (id: string): boolean => id === this.#boot.id;
  check = (process: string): Liveness => this.#processes.get(process) ?? 'dead';

  jump(ms: number): void {
    this.#furthest = this.furthest;
    this.clock.jump(ms);
  }

  sleep(ms: number): void {
    this.#sleptMs += ms;
    this.jump(ms);
  }

  spawn(role: string): string {
    const name = `${role}-${this.#processes.size + 1}`;
    this.#processes.set(name, 'alive');
    return name;
  }

  end(process: string): void {
    this.#processes.set(process, 'dead');
  }

  reboot(): void {
    this.#atBoot = { awakeMs: this.clock.monotonic(), upMs: this.trueMs };
    for (const name of this.#processes.keys()) this.#processes.set(name, 'rebooted');
    this.#boot = { id: String(Number(this.#boot.id) + 1), at: this.clock.now() };
  }
}
