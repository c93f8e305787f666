import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { CPU_TICK_MS } from '../../base/hardware.ts';
import type { Invocation } from '../../base/platform.ts';
import type { ProcessEntry } from '../../base/process-listing.ts';
import type { StartProcess } from '../../base/process-start.ts';
import type {
  ContainerRequest,
  Enforcement,
  FoundContainer,
  KeeperContainer,
  RunContainer,
  RunContainers,
} from '../../base/run-container.ts';
import { listCgroup, readCgroup, readCounters, writeCgroup } from './cgroup.ts';
import { IDLE_SLICE, IdleSlice } from './idle-slice.ts';
import { isStopping, planKeeperScope } from './keeper-scope.ts';
import { APP_SLICE, findKeeperScope, findManager, MANAGER_REST_MS, MANAGER_TIMEOUT_MS } from './manager.ts';
import { openScope, type OpenScope } from './open-scope.ts';
import { RunScope } from './run-scope.ts';

export interface ScopesParts {
  env: NodeJS.ProcessEnv;
  startProcess: StartProcess;
  findProcess: (pid: number) => (ProcessEntry & { cpuTicks: number }) | null;
  /** The cgroups of the manager and of this process. A test gives folders of its own. */
  folders?: { manager: string; keeper: string };
  timeoutMs?: number;
}

const runUnit = (marker: string): string => `lull-run-${marker.replace(/^.*=|[^\w-]/g, '')}.scope`;

/** Transient scopes of the user's systemd manager: one for each keeper, and one for each run that needs it. */
export class Scopes implements RunContainers {
  readonly #parts: ScopesParts;
  readonly #runs = new Map<string, RunScope>();
  #own: { manager: string; keeper: string } | null | undefined;
  #idleSlice: IdleSlice | undefined;
  #restsUntil = 0;
  #keeperKills = 0;
  #isStopping: boolean | undefined;

  constructor(parts: ScopesParts) {
    this.#parts = parts;
    this.#own = parts.folders;
  }

  forKeeper(name: string, keeper: Invocation): KeeperContainer | null {
    const manager = this.#findManager();
    return manager === null ? null : planKeeperScope(manager, name, keeper);
  }

  create(request: ContainerRequest): RunContainer | null {
    const own = this.#findOwn();
    if (!own) return null;
    const run = new RunScope(request, {
      startProcess: this.#parts.startProcess,
      open: (limits, signal) => this.#open(own, request, limits, signal),
      listOutside: (leaderPid) => this.#listRun(own.keeper, leaderPid, request.marker),
      takeKeeperKill: () => {
        const isNew = (readCounters(own.keeper, 'memory.events').oom_kill ?? 0) > this.#keeperKills;
        if (isNew) this.#keeperKills += 1;
        return isNew;
      },
      onRelease: () => this.#runs.delete(request.marker),
    });
    this.#runs.set(request.marker, run);
    return run;
  }

  find(marker: string): FoundContainer | null {
    const manager = this.#findManager();
    if (manager === null) return null;
    const folder = [APP_SLICE, IDLE_SLICE]
      .map((slice) => `${manager}/${slice}/${runUnit(marker)}`)
      .find(existsSync);
    if (!folder) return null;
    const run = this.#runs.get(marker);
    return {
      listMembers: () => listCgroup(folder).filter((pid) => pid !== run?.holderPid),
      kill() {
        // This ends the holder too, and with it the cgroup.
        run?.readUsage();
        writeCgroup(folder, 'cgroup.kill', '1');
      },
      release: () => {},
    };
  }

  readEnforcement(): Enforcement {
    const manager = this.#findManager();
    const controllers = manager === null ? [] : readCgroup(manager, 'cgroup.controllers').split(' ');
    return { memory: controllers.includes('memory'), cpu: controllers.includes('cpu') };
  }

  listTerminated(): number[] {
    const own = this.#findOwn();
    if (!own) return [];
    this.#isStopping ??= isStopping(own.keeper, this.#parts.env);
    return this.#isStopping ? listCgroup(own.keeper) : [];
  }

  #findManager(): string | null {
    return this.#parts.folders?.manager ?? findManager(this.#parts.env);
  }

  /** The kernel lets a process move only within the manager's tree, so a keeper outside it gives its runs no scope. */
  #findOwn(): { manager: string; keeper: string } | null {
    if (this.#own !== undefined) return this.#own;
    const manager = this.#findManager();
    const keeper = manager && findKeeperScope(manager);
    return (this.#own = manager && keeper ? { manager, keeper } : null);
  }

  async #open(
    { manager, keeper }: { manager: string; keeper: string },
    { marker, description, lowPriority }: ContainerRequest,
    limits: string[],
    signal: AbortSignal,
  ): Promise<OpenScope | null> {
    if (performance.now() < this.#restsUntil) return null;
    const { env, timeoutMs = MANAGER_TIMEOUT_MS } = this.#parts;
    // Units stop in the reverse of their order. So at a shutdown the keeper hears first, and sends the only TERM.
    const properties = [`Before=${basename(keeper)}`, ...limits];
    const slice = lowPriority ? IDLE_SLICE : APP_SLICE;
    const definition = { unit: runUnit(marker), slice, description, properties };
    const scope = await openScope(definition, { manager, env, timeoutMs, signal }).catch(
      () => 'refused' as const,
    );
    if (scope === 'silent') this.#restsUntil = performance.now() + MANAGER_REST_MS;
    if (typeof scope === 'string') return null;
    if (!lowPriority) return scope;
    const leave = (this.#idleSlice ??= new IdleSlice(manager, env)).join();
    return { ...scope, close: () => (leave(), scope.close()) };
  }

  #listRun(folder: string, leaderPid: number, marker: string): { pid: number; cpuMs: number }[] {
    const { findProcess } = this.#parts;
    const isMarked = (pid: number): boolean =>
      readCgroup(`/proc/${pid}`, 'environ').split('\0').includes(marker);
    const table = listCgroup(folder).flatMap((pid) => findProcess(pid) ?? []);
    const members = new Set(table.filter(({ pid, session }) => session === leaderPid || isMarked(pid)));
    for (const { pid } of members) for (const entry of table) if (entry.parent === pid) members.add(entry);
    return [...members].map(({ pid, cpuTicks }) => ({ pid, cpuMs: cpuTicks * CPU_TICK_MS }));
  }
}
