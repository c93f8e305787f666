import type { Operation, WatchEvent } from './operations.ts';
import type { MountEntry } from './walk.ts';

export interface HelperRequest {
  id: number;
  operation: Operation;
  at: MountEntry;
  args: unknown[];
}

/** `elsewhere`: the path leads on into another mount, whose own helper must take it. */
export type HelperAnswer =
  { value: unknown } | { error: { code: string | undefined; message: string } } | { elsewhere: MountEntry };

export type HelperMessage =
  | { type: 'ready' }
  | { type: 'answer'; id: number; answer: HelperAnswer }
  | { type: 'event'; handle: number; event: WatchEvent };
