import type { Workflow, WorkflowStep } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { TONES } from '../../ui/mark.tsx';
import { StepBody } from './step-body.tsx';
import { lookOf, TYPE_ICONS } from './step-looks.ts';
import { nestSteps } from './step-tree.ts';
import type { StepNode } from './step-tree.ts';

interface StepProps {
  step: StepNode;
  workflow: Workflow | undefined;
  /** Whether the step is a member of a parallel group. */
  isBranch: boolean;
}

function Step({ step, workflow, isBranch }: StepProps): ReactNode {
  const { type, name, members } = step;
  const { icon: Icon, tone } = workflow ? lookOf(step) : { icon: TYPE_ICONS[type], tone: 'muted' as const };
  const isPause = type === 'sleep' || type === 'wait';
  const isParallel = type === 'parallel';
  return (
    <li
      aria-label={name}
      tabIndex={-1}
      className={`flex min-w-0 gap-2.5 outline-none ${isBranch ? 'rounded-lg border px-2.5 py-2' : 'last:*:pb-0 last:*:after:hidden'}`}
    >
      <span
        className={`flex flex-col items-center gap-1 pt-0.75 ${TONES[tone]} ${isBranch ? '' : 'after:flex-1 after:border-l after:border-edge'} ${isPause ? 'after:border-dashed' : ''}`}
      >
        <Icon />
      </span>
      <div className={`min-w-0 flex-1 ${isBranch ? '' : 'pb-3.5'}`}>
        <StepBody step={step} workflow={workflow} />
        {members.length > 0 && (
          <ol
            className={`mt-2 ${isParallel ? 'grid grid-cols-[repeat(auto-fit,minmax(min(17rem,100%),1fr))] items-start gap-2' : ''}`}
          >
            {members.map((member) => (
              <Step key={member.name} step={member} workflow={workflow} isBranch={isParallel} />
            ))}
          </ol>
        )}
      </div>
    </li>
  );
}

/** The steps of a workflow from top to bottom, as a preview if `workflow` is not given. */
export function StepFlow({ steps, workflow }: { steps: WorkflowStep[]; workflow?: Workflow }): ReactNode {
  return (
    <ol aria-label="Steps">
      {nestSteps(steps).map((step) => (
        <Step key={step.name} step={step} workflow={workflow} isBranch={false} />
      ))}
    </ol>
  );
}
