import { z } from 'zod';
import { HOUR, SECOND } from '../../../src/contract/index.ts';
import { defineTask, type Task } from '../../../src/queue/task.ts';

/** A payload lists numbered pieces of work, so the model can detect a piece that a merge drops. */
export type SimulatedTask = Task<number[], number>;

const LONGEST_BACKOFF_MS = HOUR;

const simulatedTask = (task: Omit<SimulatedTask, 'payload'>): SimulatedTask =>
  defineTask({
    payload: z.array(z.number()),
    carry: z.number(),
    attempts: 3,
    backoff: { firstMs: 2 * SECOND, longestMs: LONGEST_BACKOFF_MS },
    ...task,
  });

const plain = simulatedTask({ kind: 'plain', leaseMs: 30 * SECOND });
const fragile = simulatedTask({ kind: 'fragile', attempts: 1, onCrash: 'fail' });
const merging = simulatedTask({
  kind: 'merging',
  merge: (pending, pieces) => ({ type: 'with', payload: [...pending.payload, ...pieces] }),
});
/** Simulates a command: its run outlives the engine. Only a host runs it. */
export const kept = simulatedTask({ kind: 'kept', attempts: 2 });

export const TASKS = [plain, fragile, merging, kept];
export const QUEUES = ['default', 'narrow'];
