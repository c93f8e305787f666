import { dropOwnZones, isChange, LullError } from '@lull/core/internal/contract';
import type { DesktopApi, Input, Method, Output, Reply } from '@lull/core/internal/contract';
import { ActionKeys } from './action-keys.ts';
import { withoutCommands } from './hints.ts';
import { webConnection } from './web-connection.ts';

declare global {
  interface Window {
    lull?: DesktopApi;
  }
}

/**
 * Undefined in a browser, which has no file dialogs, menus or Quit, and may be on another machine than the
 * engine.
 */
export const desktop = window.lull;

const engine = desktop ?? webConnection;

export const { subscribe, saveText } = engine;

const keys = new ActionKeys(() => sessionStorage);
let actionCount = 0;

/** How many changes this page has asked for. */
export const countActions = (): number => actionCount;

async function sendOnce(method: Method, input: unknown): Promise<Reply> {
  actionCount += 1;
  const key = keys.take(method, input, Date.now());
  const reply = await engine.call(method, input, key);
  if (!('error' in reply && reply.error.code === 'unavailable')) keys.markAnswered(key);
  return reply;
}

/** A change is sent with an idempotency key, so that it is made once however often it has to be sent. */
export async function call<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  const reply = dropOwnZones(
    await (isChange(method, input) ? sendOnce(method, input) : engine.call(method, input)),
  );
  if ('error' in reply) {
    const { code, message, hint } = reply.error;
    throw new LullError(
      code,
      message,
      code === 'damaged' ? 'Restore a backup, under Settings.' : withoutCommands(hint),
    );
  }
  return reply.value as Output<M>;
}
