import { vi } from 'vitest';
import type { Step, WorkflowDefinition } from '../src/index.ts';
import { HISTORY } from '../src/features/workflows/store.ts';
import { createWorld, note, type World } from './world.ts';

/** A step that records its name when it runs. */
export const doing = (name: string): Step => ({ name, task: note, payload: name, options: { attempts: 1 } });

export interface Flows extends World {
  start: (steps: Step[], more?: Partial<WorkflowDefinition>) => number;
  /** The steps that have run, in order. */
  ran: string[];
  /** The names of the steps that fail when they run. */
  failing: Set<string>;
  /** Lets time pass, fires what is due, and runs what is ready. */
  pass: (ms?: number) => Promise<void>;
  events: (type: string) => unknown[];
  /** The timer rows, each as `timer dueAt`. */
  rows: () => unknown[];
  exec: (sql: string) => void;
  /** Counts the histories read from here on. */
  countReads: () => () => number;
}

/** A world whose clock starts at 0. */
export function createFlows(): Flows {
  const world = createWorld();
  const { engine, clock, runtime } = world;
  const { db } = runtime.catalog;
  const [ran, failing] = [[] as string[], new Set<string>()];
  clock.jump(-clock.now());
  engine.setQueue('default', { concurrency: 4 });
  engine.handle(
    note,
    ({ payload }) => (
      ran.push(payload),
      failing.has(payload) ? { type: 'retry', reason: 'boom' } : { type: 'done', output: payload }
    ),
  );
  return {
    ...world,
    ran,
    failing,
    start: (steps, more) => engine.workflows.start({ name: 'flow', steps, ...more }),
    async pass(ms = 0) {
      clock.jump(ms);
      await engine.workflows.tick();
      await engine.drain();
    },
    events: (type) =>
      db.prepare('SELECT subject FROM workflow_events WHERE type = ? ORDER BY id').pluck().all(type),
    rows: () => db.prepare(`SELECT timer || ' ' || due_at FROM workflow_timers ORDER BY 1`).pluck().all(),
    exec: (sql) => void db.exec(sql),
    countReads() {
      const read = vi.spyOn(runtime.catalog.sql(HISTORY), 'all');
      read.mockClear();
      return () => read.mock.calls.length;
    },
  };
}
