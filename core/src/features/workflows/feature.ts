import type { Feature } from '../feature.ts';
import { workflowHandlers } from './api.ts';
import { startWorkflowTimers } from './workflow-timers.ts';

export const workflowsFeature = { start: startWorkflowTimers, api: workflowHandlers } satisfies Feature;
