import type { z } from 'zod';
import type { EngineInfo, Method, methods, Output, Page, StopMode } from '../contract/index.ts';
import type { BatchWork } from '../engine/batch-work.ts';
import type { BuiltInTasks } from '../engine/built-in-tasks.ts';
import type { IdleWatch } from '../engine/idle-watch.ts';
import type { Remotes } from '../engine/remotes.ts';
import type { System } from '../engine/system.ts';
import type { Demands } from '../engine/waiting.ts';
import type { Drains } from './drains.ts';
import type { FolderContext } from './folder.ts';

export interface ApiContext {
  system: System;
  home: string;
  folder: FolderContext;
  tasks: BuiltInTasks;
  idle: IdleWatch;
  batches: BatchWork;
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
