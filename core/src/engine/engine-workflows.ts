import { isRefusal, LullError, messageOf, type WorkflowDetail } from '../contract/index.ts';
import {
  cancelWorkflow,
  checkSignalData,
  retryWorkflow,
  setWorkflowPaused,
  signalWorkflow,
  startWorkflow,
} from '../features/workflows/control.ts';
import { compileWorkflow, type WorkflowDefinition } from '../features/workflows/definition.ts';
import { fireDueTimers } from '../features/workflows/sweep.ts';
import { readWorkflow } from '../features/workflows/workflow-reader.ts';
import type { Runtime } from '../queue/runtime/runtime.ts';

export interface EngineWorkflows {
  /** Stores a copy of the definition, adds the first step's job, and returns the workflow's id. */
  start(definition: WorkflowDefinition): number;
  /** Fires the timers that are due, and returns when the next one is. It adds jobs and runs none. */
  tick(): Promise<{ fired: number; nextAt: number | null }>;
  get(id: number): WorkflowDetail;
  /** `data` is stored as JSON, and becomes the result of the step that waits for the signal. */
  signal(id: number, name: string, data?: unknown): void;
  pause(id: number): void;
  resume(id: number): void;
  cancel(id: number): void;
  /** Continues the workflow from the step at which it failed, timed out or was cancelled. */
  retry(id: number): void;
}

function encodeSignal(data: unknown): string | undefined {
  try {
    return checkSignalData(JSON.stringify(data));
  } catch (error) {
    if (isRefusal(error)) throw error;
    const hint = 'Give a value that can be written as JSON.';
    throw new LullError('invalid', `The signal's data cannot be stored: ${messageOf(error)}.`, hint);
  }
}

export function createEngineWorkflows(runtime: Runtime): EngineWorkflows {
  const { context, stopping } = runtime;
  return {
    start: (definition) => startWorkflow(context, compileWorkflow(definition)),
    tick: () => fireDueTimers(context, stopping),
    get: (id) => readWorkflow(runtime, id),
    signal: (id, name, data) => signalWorkflow(context, id, name, encodeSignal(data)),
    pause: (id) => setWorkflowPaused(context, id, true),
    resume: (id) => setWorkflowPaused(context, id, false),
    cancel: (id) => cancelWorkflow(context, id),
    retry: (id) => retryWorkflow(context, id),
  };
}
