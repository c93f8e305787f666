import type { Invocation, Variables } from './platform.ts';
import type { ProcessExit, StartProcess, Usage } from './process-start.ts';

export interface ContainerRequest {
  /** The `NAME=value` that identifies the run. The container's name is made from it. */
  marker: string;
  /** What the system's own tools show for it, such as "Lull job 12". */
  description: string;
  memoryBytes?: number | undefined;
  /** Of one core. */
  cpuPercent?: number | undefined;
  lowPriority: boolean;
}

/** Which limits the system itself enforces. */
export interface Enforcement {
  memory: boolean;
  cpu: boolean;
}

/** `out-of-memory`: the kernel killed one of its processes. `whole-run`: something killed its whole container. */
export type SystemKill = 'out-of-memory' | 'whole-run';

/** How to start a keeper in a container of its own. */
export interface KeeperContainer {
  invocation: Invocation;
  /** The variables to add for it. */
  env: Variables;
  /** Whether the process has reached the container. */
  holds: (pid: number) => boolean;
  /** How long to wait for that, and how long to do without containers if it has not. */
  timeoutMs: number;
  restMs: number;
}

/** A run's container, as any process can find it. */
export interface FoundContainer {
  /** The ids of the processes in it. It throws if it cannot tell. */
  listMembers: () => number[];
  /** Kills them all at once, so that none can start another. */
  kill: () => void;
  /** Lets go of the container. Processes that are still in it keep running. */
  release: () => void;
}

/** The system's own grouping of a run's processes, which none of them can leave: a systemd scope or a job object. */
export interface RunContainer extends Pick<FoundContainer, 'release'> {
  /**
   * Makes the container, where that takes a moment. It never rejects. After it, `start` may be unable to say why a
   * program does not start, so it is called only for one that will.
   */
  prepare?: ((signal: AbortSignal) => Promise<void>) | undefined;
  /** Starts the run's first process. If the container cannot be made, it starts the process without one. */
  start: StartProcess;
  /** Which of the requested limits are in force, once `start` has resolved. */
  enforcement: () => Enforcement;
  /** Stops the run, and returns a function that continues it. Where it is absent, `platform.pauseGroup` is used. */
  pause?: () => () => void;
  /** What the run has used so far. It is read now and then, and once more when the first process has ended. */
  readUsage: () => Usage;
  /** Whether the system ended a process, or refused it memory, at the run's limit. It is asked once the run has ended. */
  hitMemoryLimit: () => Promise<boolean>;
  /** Why a run may have been killed, other than at its limit. It is asked last, of a run that failed. */
  readSystemKill?: (exit: ProcessExit) => Promise<SystemKill | null>;
}

export interface RunContainers {
  /** Null if this run needs none, or the system has none to give. */
  create: (request: ContainerRequest) => RunContainer | null;
  /** The container of the run with this marker, also one made by another process. */
  find: (marker: string) => FoundContainer | null;
  /** Which limits a run would get if it started now. It is cheap, and starts nothing. */
  readEnforcement: () => Enforcement;
  /** Null where a keeper needs no container, or the system has none to give. */
  forKeeper?: (name: string, keeper: Invocation) => KeeperContainer | null;
  /** The processes that the system has itself sent TERM, as it shuts this keeper down. */
  listTerminated?: () => number[];
}
