import { defineEvent } from '../../catalog/events.ts';

/** Messages from Redis were not acted on. `repeats`: the last ones were refused for the same reason. */
export const messagesRefused = defineEvent<{ queue: string; what: string; amount: number; repeats: boolean }>(
  'messages refused',
);
