import { codeOf } from '@lull/core/internal/contract';
import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { StepFlow } from '../workflows/step-flow.tsx';

/** A job that represents a workflow has no output of its own, so the workflow's steps are shown instead. */
export function WorkflowSteps({ id }: { id: number }): ReactNode {
  const query = useRead('workflows.get', { id });
  if (codeOf(query.error) === 'not-found')
    return <Empty icon={Archive} title="Its workflow is no longer kept" />;
  return (
    <Loaded query={query}>
      {(workflow) => (
        <div className="p-4">
          <StepFlow steps={workflow.steps} workflow={workflow} />
        </div>
      )}
    </Loaded>
  );
}
