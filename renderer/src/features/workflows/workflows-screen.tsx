import { WORKFLOW_STATE_WORDS, workflowState } from '@lull/core/internal/contract';
import type { WorkflowState } from '@lull/core/internal/contract';
import { CircleCheck, Plus, SearchX, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import type { Target } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { PagedList, usePage } from '../../ui/pager.tsx';
import { Segments } from '../../ui/segments.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { Empty } from '../../ui/states.tsx';
import { EXAMPLES } from './examples.ts';
import { workflowDialog } from './opened-dialog.ts';
import { WorkflowPage } from './workflow-page.tsx';
import { WorkflowTable } from './workflow-table.tsx';

type Choice = WorkflowState | 'all';

const CHOICES = [
  ['all', 'All'],
  ...workflowState.options.map((state) => [state, WORKFLOW_STATE_WORDS[state]] as const),
] as const;

/** Kept outside the list, so that going back from a workflow shows the same rows. */
const chosen = createSharedState<Choice>('all');

function NoWorkflows({ choice }: { choice: Choice }): ReactNode {
  if (choice === 'all') {
    const examples = EXAMPLES.map(({ label, text }) => (
      <Button key={label} onPress={() => workflowDialog.set({ type: 'write', from: { text, cwd: '' } })}>
        {label}
      </Button>
    ));
    return (
      <Empty icon={Workflow} title="No workflows yet" action={examples}>
        A workflow runs steps in order, and can sleep for days or wait for your approval, even across
        restarts. Write one, or begin with an example.
      </Empty>
    );
  }
  const showAll = <Button onPress={() => chosen.set('all')}>Show all</Button>;
  return choice === 'running' ? (
    <Empty icon={CircleCheck} title="Nothing is running" action={showAll}>
      No workflow is running, sleeping or waiting for approval.
    </Empty>
  ) : (
    <Empty icon={SearchX} title="No workflow matches" action={showAll}>
      None is in the state “{WORKFLOW_STATE_WORDS[choice]}”.
    </Empty>
  );
}

function Listing({ choice }: { choice: Choice }): ReactNode {
  const page = usePage('workflows.list', { states: choice === 'all' ? undefined : [choice], limit: 25 });
  return (
    <PagedList label="Pages of workflows" page={page} empty={<NoWorkflows choice={choice} />}>
      {(items) => <WorkflowTable workflows={items} />}
    </PagedList>
  );
}

function WorkflowList(): ReactNode {
  const choice = useSharedState(chosen);
  const isUnused = useRead('workflows.list', { limit: 1 }).data?.items.length === 0;
  const add = (
    <Button variant="primary" icon={Plus} onPress={() => workflowDialog.set({ type: 'write' })}>
      New workflow
    </Button>
  );
  return (
    <Screen title="Workflows" actions={add}>
      {!isUnused && (
        <div className="shrink-0 border-b px-2 py-1.5">
          <Segments<Choice> label="State" value={choice} onChange={chosen.set} options={CHOICES} />
        </div>
      )}
      <Listing key={choice} choice={isUnused ? 'all' : choice} />
    </Screen>
  );
}

export function WorkflowsScreen({ target: { workflowId } }: { target: Target }): ReactNode {
  return workflowId === undefined ? <WorkflowList /> : <WorkflowPage id={workflowId} />;
}
