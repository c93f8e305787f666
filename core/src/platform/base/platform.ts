import type { Stats } from 'node:fs';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { ProfileProblem } from '../../contract/index.ts';
import type { Clock } from '../../timers/clock.ts';
import type { Hardware } from './hardware.ts';
import type { MountLookup } from './mounts.ts';
import type { ProcessEntry, ProcessId } from './process-listing.ts';
import type { ProcessStart, StartProcess } from './process-start.ts';
import type { MemoryUse, ProcessUsage } from './process-usage.ts';
import type { RunContainers } from './run-container.ts';
import type { ServiceManager } from './service-manager.ts';
import type { Storage } from './storage.ts';

export type Variables = Record<string, string>;
export type Invocation = [program: string, args: string[]];
export type Spawn = Pick<ProcessStart, 'program' | 'args' | 'cwd' | 'env'>;

/** The boot and the process namespace within which a process id is valid. */
export interface PidScope {
  /** Linux's boot id, or elsewhere the second at which the machine started. */
  boot: string;
  namespace: string;
}

export interface SocketAddress {
  path: string;
  /** Frees what keeps `path` valid. */
  release?: () => void;
}

export type ChildExit = [code: number | null, signal: string | null];

/** `failed`: the system could not write everything. `not-run`: the flush was not made, which says nothing of the writes. */
export interface FlushFailure {
  type: 'failed' | 'not-run';
  cause: string;
}

interface ProcessTable {
  listProcesses: () => ProcessEntry[];
  /** Faster than listing every process. */
  findProcess?: (pid: number) => ProcessEntry | null;
  /** Every process with what it uses, without blocking. Absent where only a run's container can tell. */
  listUsage?: () => Promise<ProcessUsage[]>;
  /** The memory of these processes together, with shared pages counted once. Slower than adding up `listUsage`. */
  measureMemory?: (processes: ProcessUsage[]) => Promise<MemoryUse>;
  /** The ids of the live processes of a program, compared by `plainProgramName`. It rejects if it cannot tell. */
  findByName?: (name: string) => Promise<number[]>;
  isChildOf: (entry: ProcessEntry, parent: ProcessId) => boolean;
  readPidScope: () => PidScope;
  /** How many processes and threads have started since the boot. Null if unknown. */
  countForks: () => number | null;
  /** Whether no process id can have been reused since `countForks` returned `forks`. */
  noIdReusedSince: (forks: number) => boolean;
  /** Whether the process was started with this `NAME=value`. False if unknown. */
  startedWith: (pid: number, variable: string) => boolean;
  /** The same for all processes, where they cannot be asked one by one. It is slow, and throws if it cannot tell. */
  listStartedWith?: (variable: string) => number[];
  /** Whether one process started so soon after another that no id can have been reused in between. */
  startedJustAfter?: (later: ProcessId, earlier: ProcessId) => boolean;
}

interface ProcessControl {
  /** Starts a run's first process. Where it is absent, Node's `spawn` does. */
  startProcess?: StartProcess;
  containers?: RunContainers;
  /** An exit code has 32 bits, and not 8. */
  hasWideExitCodes?: true;
  /** Options that start a command so that `killGroup` can end it. */
  spawnOptions: (args: string[], isShell: boolean) => SpawnOptions;
  /** Changes how a shell line is started, where the system's shell cannot start in every folder. */
  adaptShellSpawn?: (spawn: Spawn) => Spawn;
  /** Reads and drops what a run's background processes still write. Where it is absent, `cat` does. */
  discardStream?: (stream: Readable) => void;
  /** Wraps a program so that it inherits none of this process's file descriptors. */
  withoutDescriptors: (program: string, args: string[]) => Invocation;
  /** Wraps a program so that the child itself enters `cwd` and looks the program up. */
  startIndirectly?: (cwd: string, program: string, args: string[]) => Invocation;
  /** The entries of `stdio` from 3 on that replace each descriptor a child would inherit. Faster than a wrapper. */
  descriptorOverrides: () => (number | 'ignore')[];
  /** Wraps a program so that it starts at the lowest priority. */
  withLowPriority: (program: string, args: string[]) => Invocation;
  /** Lowers the priority of a running process. It throws if the process has ended. */
  lowerPriority: (pid: number) => void;
  /** Creates named pipes for output, or throws. Absent where Node's own pipes are good enough. */
  makeFifos?: (paths: string[]) => void;
  /** How a child ends. Call it in the turn that started the child, and then use neither its `kill`, its `exitCode` nor its events. */
  awaitExit: (child: ChildProcess) => Promise<ChildExit>;
  /** Asks a process to exit. */
  terminate: (pid: number) => void;
  /** False where `terminate` kills at once, so there is no clean-up to wait for. */
  terminatesGracefully: boolean;
  /** Kills a child started with `spawnOptions`, and the processes that it started. */
  killGroup: (pid: number) => void;
  /** Stops a process group and the processes that `list` finds. Returns a function that continues them. */
  pauseGroup?: (leaderPid: number, list: () => number[]) => () => void;
}

/** What the system's `sh` or `dash` can do. */
export interface PlainShell {
  hasPipefail: boolean;
  hasBashSyntax: boolean;
  /** The path of bash, which can stand in for it. */
  bash: string | null;
}

export interface LoginShellReading {
  /** Null if the shell never printed them. */
  variables: Variables | null;
  umask: number | undefined;
  problem: ProfileProblem | null;
}

/** The login shell, and the paths whose change can change what it gives. */
export interface LoginSources {
  shell: string;
  startupFiles: string[];
  sessionFiles: string[];
}

interface Shell {
  /** The program and arguments that run a line in `shell`, or else in the system's shell. `flags` go to a POSIX one. */
  shellCommand: (line: string, shell: string | undefined, env: Variables, flags?: string[]) => string[];
  /** Absent where the system's shell is not a POSIX one. */
  probePlainShell?: (shell: string | undefined) => PlainShell;
  /** Whether the pipe or file on standard input belongs to a loop or script around this process. It may throw. */
  isCallersInput?: (input: Stats) => boolean;
  /** How a line refers to a variable, where the system's shell is not a POSIX one. */
  referToVariable?: (name: string, value: string, place: 'bare' | 'quoted' | 'quoted-last') => string;
  /** The further variables that `referToVariable` may name for this one. */
  variablesForShell?: (name: string, value: string) => Variables;
  /** The environment of a new terminal. */
  readLoginShell: (base: Variables, clock: Clock) => Promise<LoginShellReading>;
  /** Absent where there is no login shell. */
  loginSources?: (env: Variables) => LoginSources;
  /** The usual spelling of a variable's name. */
  normalizeVariable: (name: string) => string;
  /** The PATH of a command when neither its job nor the login shell has one. */
  defaultPath: string;
  /** The files that a program's name can stand for, in the order of `env.PATH`. */
  programCandidates: (name: string, env: NodeJS.ProcessEnv) => string[];
  /** Every file that starting a program tries, where that is more than the PATH or the path as it is given. */
  startCandidates?: (program: string, cwd: string, PATH: string | undefined) => string[];
  /** Whether a file with this name can be a program. */
  isProgramName: (name: string) => boolean;
}

interface FileSystem {
  /** The address of the local socket that `file` stands for. A data folder's path can be too long for one. */
  socketAddress: (file: string) => SocketAddress;
  removeStaleSocket: (path: string) => void;
  /** Which of this process's descriptors a path means, if any. Another process would open something else by it. */
  ownDescriptorAt?: (path: string) => 'stdin' | 'other' | null;
  /** Writes a folder's entries to the disk, so that a rename in it survives a power cut. */
  flushFolder: (folder: string) => void;
  /** Writes everything on the file system that holds a folder to its disk. It blocks no thread of this process. */
  flushFileSystem?: (folder: string) => Promise<FlushFailure | null>;
  /** Where the mounts that can hang are now. */
  readMounts: () => MountLookup;
  /** Whether a drive is usually mounted at this folder. */
  isUsualMountPoint: (folder: string) => boolean;
  /** The real paths of the files that visible processes have open for writing. Empty if unknown. */
  listOpenForWriting: () => Promise<string[]>;
}

interface Startup {
  /** Keeps the system from slowing this app down while it has no window in sight. It may throw. */
  preventAppNap?: () => void;
  /**
   * For a system that sends no signal at a shutdown or logout. The process may be killed as soon as `listener` has
   * returned. Returns a function that stops watching.
   */
  watchSessionEnd?: (listener: () => void) => () => void;
  serviceManager?: ServiceManager;
  /** The app's enabled "Start at login" entry, or null. Absent where only the app can read it. */
  readLoginEntry?: (env: NodeJS.ProcessEnv) => { program: string | undefined } | null;
}

/** Everything that differs between operating systems. A system leaves out an optional member that it cannot provide. */
export interface Platform
  extends ProcessTable, ProcessControl, Shell, FileSystem, Storage, Hardware, Startup {}
