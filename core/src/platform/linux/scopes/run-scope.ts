import { watch } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tryOr } from '../../../contract/index.ts';
import type { ProcessExit, ProcessStart, StartedProcess, Usage } from '../../base/process-start.ts';
import type { ContainerRequest, Enforcement, RunContainer, SystemKill } from '../../base/run-container.ts';
import { signal } from '../../base/signal.ts';
import { listCgroup, readCgroup, readCounters } from './cgroup.ts';
import { enterScope, OOM_SCORE } from './enter-scope.ts';
import type { OpenScope } from './open-scope.ts';
import { ScopeUsage } from './scope-usage.ts';

/** A scope costs many times more than a tiny command, so a plain run gets one only when it has lasted this long. */
const OWN_SCOPE_AFTER_MS = 1000;
const MOST_MOVE_ROUNDS = 20;
/** A shell's exit code when its child ended by KILL. */
const KILLED_CHILD = 137;

/** What a run's scope needs from the keeper. */
export interface ScopeHost {
  startProcess: (start: ProcessStart) => Promise<StartedProcess>;
  /** Null if the manager gave none. */
  open: (properties: string[], signal: AbortSignal) => Promise<OpenScope | null>;
  /** The run's processes that are still in the keeper's scope. */
  listOutside: (leaderPid: number) => { pid: number; cpuMs: number }[];
  /** Whether the kernel has killed for memory in the keeper's scope since this was last asked. */
  takeKeeperKill: () => boolean;
  onRelease: () => void;
}

function limitsOf({ memoryBytes, cpuPercent }: ContainerRequest): string[] {
  return [
    // With swap, the limit would only make the run slow.
    ...(memoryBytes ? [`MemoryMax=${memoryBytes}`, 'MemorySwapMax=0'] : []),
    ...(cpuPercent ? [`CPUQuota=${Math.ceil(cpuPercent)}%`] : []),
  ];
}

async function raiseOomScore(pid: number): Promise<void> {
  const file = `/proc/${pid}/oom_score_adj`;
  if (Number(await readFile(file, 'latin1')) < OOM_SCORE) await writeFile(file, String(OOM_SCORE));
}

/** One run's systemd scope. A run with limits or low priority starts in it. Any other is moved there later. */
export class RunScope implements RunContainer {
  readonly prepare?: (signal: AbortSignal) => Promise<void>;
  readonly #host: ScopeHost;
  readonly #released = new AbortController();
  #scope: OpenScope | null = null;
  #usage: ScopeUsage | null = null;
  #enforced: Enforcement = { memory: false, cpu: false };
  #hitLimit = false;

  constructor(request: ContainerRequest, host: ScopeHost) {
    this.#host = host;
    const limits = limitsOf(request);
    if (request.lowPriority || limits.length > 0)
      this.prepare = async (signal) => void (this.#scope = await host.open(limits, signal));
  }

  get holderPid(): number | undefined {
    return this.#scope?.holderPid;
  }

  readonly start = async (start: ProcessStart): Promise<StartedProcess> => {
    if (this.#scope) return this.#startInside(start, this.#scope.folder);
    const started = await this.#host.startProcess(start);
    const timer = setTimeout(
      () => void this.#moveIn(started.pid).catch(() => {}),
      OWN_SCOPE_AFTER_MS,
    ).unref();
    this.#released.signal.addEventListener('abort', () => clearTimeout(timer));
    return started;
  };

  enforcement(): Enforcement {
    return this.#enforced;
  }

  readUsage(): Usage {
    return this.#usage?.read() ?? {};
  }

  async hitMemoryLimit(): Promise<boolean> {
    return this.#checkLimit();
  }

  async readSystemKill(exit: ProcessExit): Promise<SystemKill | null> {
    const scope = this.#scope;
    if (scope && readCounters(scope.folder, 'memory.events').oom_kill) return 'out-of-memory';
    if (exit.signal !== 'SIGKILL' && exit.code !== KILLED_CHILD) return null;
    if (await scope?.wasKilled()) return 'whole-run';
    // Short runs share the keeper's scope, so a kill there is taken for that of the run that died of one.
    return !scope && this.#host.takeKeeperKill() ? 'out-of-memory' : null;
  }

  release(): void {
    this.#released.abort();
    this.#scope?.close();
    this.#host.onRelease();
  }

  #startInside(start: ProcessStart, folder: string): Promise<StartedProcess> {
    // The manager accepts a limit for a controller that it was not given, and does nothing with it.
    const isLimited = (file: string): boolean => /^\d/.test(readCgroup(folder, file));
    this.#enforced = { memory: isLimited('memory.max'), cpu: isLimited('cpu.max') };
    this.#usage = new ScopeUsage(folder);
    if (this.#enforced.memory) tryOr(() => this.#endAtLimit(folder), undefined);
    return this.#host.startProcess(enterScope(start, folder));
  }

  /** The kernel kills only the largest process, and a script would go on to its next step without that one's work. */
  #endAtLimit(folder: string): void {
    const options = { persistent: false, signal: this.#released.signal };
    watch(`${folder}/memory.events`, options, () => {
      if (!this.#checkLimit()) return;
      for (const pid of listCgroup(folder)) if (pid !== this.holderPid) signal(pid, 'SIGKILL');
    }).on('error', () => {});
  }

  /** `oom` counts only at this cgroup's own limit, and `oom_kill` also when the whole machine is out of memory. */
  #checkLimit(): boolean {
    if (!this.#scope || !this.#enforced.memory) return false;
    const { oom, oom_kill: kills } = readCounters(this.#scope.folder, 'memory.events');
    return (this.#hitLimit ||= Boolean(oom && kills));
  }

  async #moveIn(leaderPid: number): Promise<void> {
    const { signal: released } = this.#released;
    const scope = await this.#host.open([], released);
    if (!scope || released.aborted) return scope?.close();
    this.#scope = scope;
    let outside = this.#host.listOutside(leaderPid);
    const earlierCpuMs = outside.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
    this.#usage = new ScopeUsage(scope.folder, earlierCpuMs);
    // A process can fork until it is moved, so the search repeats until it finds none.
    for (let round = 0; outside.length > 0 && round < MOST_MOVE_ROUNDS && !released.aborted; round += 1) {
      for (const { pid } of outside) {
        await raiseOomScore(pid).catch(() => {});
        await writeFile(`${scope.folder}/cgroup.procs`, String(pid)).catch(() => {});
      }
      outside = this.#host.listOutside(leaderPid);
    }
  }
}
