import { WORKFLOW_STATE_WORDS, workflowState } from '@lull/core/internal/contract';
import type { WorkflowState } from '@lull/core/internal/contract';
import { CircleCheck, Plus, SearchX, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { choiceField, numberField, useAddressField, writeField } from '../../navigation/address-field.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { PagedList, usePage } from '../../ui/pager.tsx';
import { Segments } from '../../ui/segments.tsx';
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

const STATE_FIELD = { ...choiceField('state', ['all', ...workflowState.options], 'all'), remembered: true };
const WORKFLOW_FIELD = numberField('workflow');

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
  const showAll = <Button onPress={() => writeField(STATE_FIELD, 'all')}>Show all</Button>;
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
  const page = usePage(
    'workflows.list',
    { states: choice === 'all' ? undefined : [choice], limit: 25 },
    { addressed: true },
  );
  return (
    <PagedList label="Pages of workflows" page={page} empty={<NoWorkflows choice={choice} />}>
      {(items) => <WorkflowTable workflows={items} />}
    </PagedList>
  );
}

function WorkflowList(): ReactNode {
  const [choice, choose] = useAddressField(STATE_FIELD);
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
          <Segments<Choice> label="State" value={choice} onChange={choose} options={CHOICES} />
        </div>
      )}
      <Listing key={choice} choice={isUnused ? 'all' : choice} />
    </Screen>
  );
}

export function WorkflowsScreen(): ReactNode {
  const [workflowId] = useAddressField(WORKFLOW_FIELD);
  return workflowId === undefined ? <WorkflowList /> : <WorkflowPage id={workflowId} />;
}
