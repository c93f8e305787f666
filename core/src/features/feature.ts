import type { z } from 'zod';
import {
  methods,
  SECOND,
  type EngineInfo,
  type Method,
  type Output,
  type Recovery,
  type Restoration,
  type Sensors,
  type StopMode,
} from '../contract/index.ts';
import type { Machine } from '../platform/machine.ts';
import type { ProcessProbe } from '../platform/process-probe.ts';
import type { Policy } from '../queue/context.ts';
import { Runtime, type RuntimeOptions } from '../queue/runtime/runtime.ts';
import type { Retention } from '../queue/store/prune.ts';

/**
 * What a feature's folder gives to `compose`. `setUp` runs in every process that has the feature. The other steps run
 * only in a host, in the order given here.
 */
export interface Feature<Owner = FolderOwner> {
  /** Adds its listeners and the handlers of its tasks, and returns its answers to the queue's questions. */
  setUp?(runtime: FeatureRuntime<Owner>): Policy | void;
  beforeRecovery?(runtime: FeatureRuntime<Owner>): void;
  /** Deals with what happened while no engine was running. A drain waits for it to finish. */
  catchUp?(runtime: FeatureRuntime<Owner>, recovery: Recovery): Promise<unknown> | void;
  /** Starts its chores, which run on the runtime's timers. */
  start?(runtime: FeatureRuntime<Owner>): void;
  /** Removes its old rows, a few to a transaction. */
  prune?(runtime: FeatureRuntime<Owner>, retention: Retention): Promise<void>;
  api?: Partial<ApiHandlers<Method>>;
}

/** The process that holds a data folder's lock. A program that uses the library is not one. */
export interface FolderOwner {
  home: string;
  /** The environment that Lull was started with. */
  env: NodeJS.ProcessEnv;
  /** Null when a CLI command holds the folder for a single call. */
  host: { info: EngineInfo; stop: (mode: StopMode) => void } | null;
  /** Closes the catalog, if it is open, and runs `swap` while the data folder is still held. */
  replaceCatalog: (swap: () => Promise<Restoration>) => Promise<Restoration>;
  /** The desktop app's own. Any that are left out are read as on a machine with no desktop. */
  sensors?: Partial<Sensors> | undefined;
  outputCapBytes?: number | undefined;
}

/** How often a host ticks the schedules and records that it is up. */
export const TICK_MS = 15 * SECOND;

export interface FeatureRuntimeOptions<Owner> extends RuntimeOptions {
  machine: Machine;
  owner: Owner;
  tickMs?: number | undefined;
}

/** The queue's runtime with its features. `compose` makes one. */
export class FeatureRuntime<Owner = unknown> extends Runtime {
  readonly owner: Owner;
  readonly machine: Machine;
  readonly processes: ProcessProbe;
  readonly tickMs: number;
  readonly features: readonly Feature<Owner>[];
  readonly #services = new Map<unknown, unknown>();

  constructor(
    features: readonly Feature<Owner>[],
    options: FeatureRuntimeOptions<Owner>,
    policies: readonly Policy[],
  ) {
    super(options, policies);
    this.features = features;
    this.owner = options.owner;
    this.machine = options.machine;
    this.processes = options.processes;
    this.tickMs = options.tickMs ?? TICK_MS;
  }

  /** This runtime's one instance of a feature's class, which is made on first use. */
  get<Service>(Class: new (runtime: this) => Service): Service {
    if (!this.#services.has(Class)) this.#services.set(Class, new Class(this));
    return this.#services.get(Class) as Service;
  }
}

export type OwnerRuntime = FeatureRuntime<FolderOwner>;

/** Whether queues run by themselves here, as opposed to only in a drain or not at all. */
export function servesQueues({ owner }: OwnerRuntime): boolean {
  return owner.host?.info.mode === 'serving';
}

export type ApiHandlers<M extends Method, Context = OwnerRuntime> = {
  [Name in M]: (
    context: Context,
    input: z.output<(typeof methods)[Name]['input']>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export type MethodOf<Noun extends string> = Extract<Method, `${Noun}.${string}`>;
