export { LullError } from './contract/index.ts';
export type {
  ErrorCode,
  JobDetail,
  JobState,
  Priority,
  Progress,
  Recovery,
  Timer,
} from './contract/index.ts';
export type { MissedRange, Schedule, ScheduleHistory, WorkflowDetail } from './contract/index.ts';
export { defineSchedule, scheduleWorkflow, type ScheduleDeclaration } from './engine/engine-schedules.ts';
export type { Engine, RunOneResult } from './engine/engine.ts';
export { openEngine, type EngineOptions } from './engine/open-engine.ts';
export type { DrainOptions, DrainReport } from './queue/run/drain.ts';
export type { Handler, JobRun } from './queue/handlers.ts';
export type { JobOptions } from './queue/job-row.ts';
export type { Enqueued } from './queue/store/merge.ts';
export type { Outcome } from './queue/outcome.ts';
export { defineTask, type Merge, type PendingJob, type Task } from './queue/task.ts';
export { fileSubject } from './tasks/command/file-subject.ts';
export type { Clock } from './timers/clock.ts';
export { createTestClock, type TestClock } from './timers/test-clock.ts';
export type { TimerResult, TimerTask } from './timers/timer-result.ts';
export { taskStep, type Step, type WorkflowDefinition } from './features/workflows/definition.ts';
