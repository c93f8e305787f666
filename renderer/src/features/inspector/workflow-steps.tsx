import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { StepFlow } from '../workflows/step-flow.tsx';

/** A job that represents a workflow has no output of its own, so the workflow's steps are shown instead. */
export function WorkflowSteps({ id }: { id: number }): ReactNode {
  const query = useRead('workflows.get', { id });
  return (
    <Loaded query={query} notFound={<Empty icon={Archive} title="Its workflow is no longer kept" />}>
      {(workflow) => (
        <div className="p-4">
          <StepFlow steps={workflow.steps} workflow={workflow} />
        </div>
      )}
    </Loaded>
  );
}
