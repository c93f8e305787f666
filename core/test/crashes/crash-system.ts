import type { Sandbox } from '../sandbox.ts';

/** What the crash run does differently on each system. */
export interface CrashSystem {
  createSandbox: () => Sandbox;
  /** The program that every job runs. It is copied into the sandbox. */
  jobFile: string;
  /** `args` are TAG SECONDS EXIT-CODE SHAPE. */
  jobCommand: (sandbox: Sandbox, args: string[], asShellLine: boolean) => string | string[];
  /** What a job logs as its keeper if that has already died. */
  reapers: () => number[];
  findKeepers: (sandbox: Sandbox) => number[];
  hasOpenedCatalog: (engine: { pid: number; startedAt: number }, file: string) => boolean;
  askToStop: (sandbox: Sandbox, enginePid: number) => Promise<void>;
}
