import { z } from 'zod';
import type { ErrorData } from '../base/errors.ts';
import { id } from './schemas.ts';

/** What a change affected. The host pushes topics, and clients then refetch. */
export type Topic =
  | 'jobs'
  | 'queues'
  | 'output'
  | 'drains'
  | 'recoveries'
  | 'timers'
  | 'status'
  | 'schedules'
  | 'missed'
  | 'presence'
  | 'waits'
  | 'week'
  | 'activity'
  | 'idleDrains'
  | 'batches'
  | 'notices'
  | 'workflows'
  | 'remotes'
  | 'handovers'
  | 'profile'
  | 'refusals'
  | 'backups'
  | 'settings'
  | 'log';

/** `reads` lists the topics that make a result stale. A method that changes something has none. */
export type MethodTable = Record<string, { input: z.ZodType; output: z.ZodType; reads: Topic[] }>;

export const MAX_PAGE = 1000;

export const nothing = z.strictObject({});
export const byId = z.strictObject({ id });
export const byName = z.strictObject({ name: z.string() });
export const paging = { cursor: id.optional(), limit: z.int().min(1).max(MAX_PAGE).default(100) };

export interface Page<Item> {
  items: Item[];
  /** The `cursor` of the next page, if there is one. */
  next: number | null;
}

export function page<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next: id.nullable() });
}

/** A method's result in the form that is sent between processes. */
export type Reply = { value: unknown } | { error: ErrorData };
