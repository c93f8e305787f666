import { z } from 'zod';
import { HOUR, SECOND } from '../../src/contract/index.ts';
import { defineTask, type Task } from '../../src/queue/task.ts';

/** A payload lists the numbered pieces of work that its job stands for, so one that a merge drops is missed. */
export type Chore = Task<number[], number>;

const LONGEST_BACKOFF_MS = HOUR;

const chore = (task: Omit<Chore, 'payload'>): Chore =>
  defineTask({
    payload: z.array(z.number()),
    carry: z.number(),
    attempts: 3,
    backoff: { firstMs: 2 * SECOND, longestMs: LONGEST_BACKOFF_MS },
    ...task,
  });

export const plain = chore({ kind: 'plain', leaseMs: 30 * SECOND });
const fragile = chore({ kind: 'fragile', attempts: 1, onCrash: 'fail' });
const gathering = chore({
  kind: 'gathering',
  merge: (pending, pieces) => ({ type: 'with', payload: [...pending.payload, ...pieces] }),
});
/** Stands in for a command: its run outlives the engine. Only a host runs it. */
export const kept = chore({ kind: 'kept', attempts: 2 });

export const CHORES = [plain, fragile, gathering, kept];
export const QUEUES = ['default', 'narrow'];
