import { formatCount, plural, WORKFLOW_STATE_WORDS } from '@lull/core/internal/contract';
import type { Workflow, WorkflowState } from '@lull/core/internal/contract';
import { CirclePause, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Bar } from '../../ui/bar.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { STATE_LOOKS } from '../jobs/state-mark.tsx';

const LOOKS: Record<WorkflowState, Look> = {
  ...STATE_LOOKS,
  paused: { icon: CirclePause, tone: 'warning' },
  'timed-out': { icon: TimerOff, tone: 'danger' },
};

const FILLS: Record<WorkflowState, string> = {
  running: 'bg-active',
  paused: 'bg-warning-mark',
  succeeded: 'bg-success-mark',
  failed: 'bg-danger',
  cancelled: 'bg-muted',
  'timed-out': 'bg-danger',
};

export function WorkflowMark({ state }: { state: WorkflowState }): ReactNode {
  return <Mark {...LOOKS[state]} label={WORKFLOW_STATE_WORDS[state]} />;
}

export function describeStepsDone({ stepsDone, stepsTotal }: Workflow): string {
  return `${formatCount(stepsDone)} of ${plural(stepsTotal, 'step')}`;
}

export function WorkflowBar({ workflow }: { workflow: Workflow }): ReactNode {
  const { name, state, stepsDone, stepsTotal } = workflow;
  return (
    <Bar
      label={`Progress of ${name}`}
      done={stepsDone}
      total={stepsTotal}
      valueLabel={describeStepsDone(workflow)}
      fill={FILLS[state]}
    />
  );
}
