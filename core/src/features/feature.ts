import type { z } from 'zod';
import type { EngineInfo, Method, methods, Output, Page, StopMode } from '../contract/index.ts';
import type { BatchScanning } from './batches/batch-scanning.ts';
import type { BuiltInTasks } from './commands/built-in-tasks.ts';
import type { IdleMonitor } from './idle/idle-monitor.ts';
import type { Remotes } from './remote/remotes.ts';
import type { Runtime } from '../queue/runtime/runtime.ts';
import type { Demands } from '../queue/runtime/explain-wait.ts';
import type { Drains } from './jobs/drains.ts';
import type { FolderContext } from './upkeep/folder-api.ts';

export interface ApiContext {
  runtime: Runtime;
  home: string;
  folder: FolderContext;
  tasks: BuiltInTasks;
  idle: IdleMonitor;
  batches: BatchScanning;
  remotes: Remotes;
  drains: Drains;
  demands: Demands;
  /** Null when a CLI command serves itself for one call. */
  host: { info: EngineInfo; stop: (mode: StopMode) => void } | null;
}

export type Handlers<M extends Method> = {
  [Name in M]: (
    api: ApiContext,
    input: z.output<(typeof methods)[Name]['input']>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export type MethodOf<Noun extends string> = Extract<Method, `${Noun}.${string}`>;

/** Makes a page from a read of one item more than the limit. */
export function toPage<Item extends { id: number }>(items: Item[], limit: number): Page<Item> {
  return { items: items.slice(0, limit), next: items.length > limit ? (items[limit - 1]?.id ?? null) : null };
}
