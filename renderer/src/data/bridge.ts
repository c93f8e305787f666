import { LullError } from '@lull/core/internal/contract';
import type { Bridge, Input, Method, Output } from '@lull/core/internal/contract';

declare global {
  interface Window {
    lull: Bridge;
  }
}

export const { subscribe, pickPath, saveText, pathOfDropped, onShowNotices, quit } = window.lull;

export async function call<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  const reply = await window.lull.call(method, input);
  if ('error' in reply) throw new LullError(reply.error.code, reply.error.message, reply.error.hint);
  return reply.value as Output<M>;
}
