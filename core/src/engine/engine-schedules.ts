import {
  tryOr,
  type MissedRange,
  type Schedule,
  type ScheduleHistory,
  type ScheduleSettings,
} from '../contract/index.ts';
import { FeatureRuntime } from '../features/feature.ts';
import { createLibraryWatcher } from '../features/schedule-events/watching.ts';
import { backfill, type RunsAdded } from '../features/schedules/backfill.ts';
import { scheduleContext } from '../features/schedules/context.ts';
import { reconcile, type Reconciled } from '../features/schedules/declared.ts';
import type { ScheduledJob } from '../features/schedules/definition.ts';
import { pauseSchedule, resumeSchedule } from '../features/schedules/editing.ts';
import { onMissed } from '../features/schedules/events.ts';
import { readHistory } from '../features/schedules/history-reader.ts';
import { listMisses } from '../features/schedules/ledger-reader.ts';
import { renameSchedule } from '../features/schedules/rename.ts';
import { presentSchedule } from '../features/schedules/schedule-reader.ts';
import { selectSchedules } from '../features/schedules/store.ts';
import { tick, type TickReport } from '../features/schedules/ticker.ts';
import { compileWorkflow, type WorkflowDefinition } from '../features/workflows/definition.ts';
import { withLocks } from '../features/workflows/workflow-locks.ts';
import { workflowTask } from '../features/workflows/workflow-task.ts';
import type { Task } from '../queue/task.ts';

export interface ScheduleDeclaration<Payload = unknown, Carry = unknown> extends ScheduleSettings {
  name: string;
  cron: string;
  task: Task<Payload, Carry>;
  payload: NoInfer<Payload>;
  options?: ScheduledJob['options'];
}

/** Checks the payload against the task's type. */
export function defineSchedule<Payload, Carry>(
  schedule: ScheduleDeclaration<Payload, Carry>,
): ScheduleDeclaration {
  return schedule;
}

/** Declares a schedule that starts a workflow. For the overlap policy, the run lasts until the workflow ends. */
export function scheduleWorkflow({
  workflow,
  ...schedule
}: Omit<ScheduleDeclaration, 'task' | 'payload'> & { workflow: WorkflowDefinition }): ScheduleDeclaration {
  const definition = withLocks(compileWorkflow(workflow), schedule.options?.lock);
  const options = { ...schedule.options, lock: definition.locks ?? [] };
  return { ...schedule, task: workflowTask, payload: { definition }, options };
}

export interface EngineSchedules {
  /**
   * Adds, updates and removes the schedules of `source` to match. Call it at start, before the first tick. The source
   * defaults to `code`. Programs that share a data folder must each give their own, or they remove each other's schedules.
   */
  declare(schedules: ScheduleDeclaration[], source?: string): Reconciled;
  /** Looks for the events of `@on` timings, and fires each occurrence that is due, or records it as missed. It adds jobs and runs none. */
  tick(): Promise<TickReport>;
  list(): Schedule[];
  /** The figures of its latest runs and days, which outlast its jobs. */
  history(name: string): ScheduleHistory;
  /** The latest missed ranges, newest first. The limit defaults to 100. */
  missed(filter?: { schedule?: string; limit?: number }): MissedRange[];
  /** Calls the listener for each missed range after its commit. Returns a function that removes the listener. */
  onMissed(listener: (range: MissedRange) => void): () => void;
  /** Keeps its ledger and its jobs. Call it before `declare`, which undoes it unless it has the new name too. */
  rename(name: string, to: string): void;
  pause(name: string): void;
  resume(name: string): void;
  /** Adds a run for each past occurrence from `from` to `to`, inclusive, that has had none, or whose run failed or was cancelled. */
  backfill(name: string, span: { from: number; to: number }): Promise<RunsAdded>;
}

export function createEngineSchedules(runtime: FeatureRuntime): EngineSchedules {
  const context = scheduleContext(runtime);
  const watcher = createLibraryWatcher(runtime);
  return {
    declare: (schedules, source) =>
      reconcile(
        context,
        source,
        schedules.map(({ name, cron, task, payload, options, ...settings }) => ({
          name,
          expression: cron,
          settings,
          job: { task, payload, options },
        })),
      ),
    async tick() {
      // If the catalog takes no writes, the tick reports that, and the next look finds the same events.
      const answers = tryOr(() => watcher.look().answers, []);
      if (answers.length > 0) await Promise.all(answers);
      return tick(context, runtime.stopping);
    },
    list: () => selectSchedules(context, 'true ORDER BY id').map((row) => presentSchedule(context, row)),
    history: (name) => readHistory(context, name),
    missed: ({ schedule, limit = 100 } = {}) => listMisses(context, { schedule }, limit),
    onMissed: (listener) => onMissed(runtime.catalog, listener),
    rename: (name, to) => void renameSchedule(context, name, to),
    pause: (name) => pauseSchedule(context, name),
    resume: (name) => resumeSchedule(context, name),
    backfill: (name, span) => backfill(context, name, span),
  };
}
