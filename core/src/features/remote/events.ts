import { defineEvent } from '../../catalog/events.ts';
import type { Refusal } from './refusal.ts';

/** Messages from Redis were ignored. `repeats`: the previous ones were refused for the same reason. */
export const messagesRefused = defineEvent<{
  queue: string;
  refusal: Refusal;
  amount: number;
  repeats: boolean;
}>('messages refused');

export const redisLost = defineEvent<{ queue: string; error: unknown }>('Redis lost');

export const redisReached = defineEvent<{ queue: string }>('Redis reached');
