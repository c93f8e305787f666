import { describeDetail } from '@lull/core/internal/contract';
import type { Workflow } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { ActionsCell, RowButton, Table } from '../../ui/table.tsx';
import { Relative } from '../../ui/time.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { Countdown } from './countdown.tsx';
import { workflowDialog } from './opened-dialog.ts';
import { useWorkflowActions } from './workflow-actions.ts';
import { describeStepsDone, WorkflowBar, WorkflowMark } from './workflow-mark.tsx';

const COLUMNS = {
  Workflow: 'w-[28%] pl-4 phone:w-[36%]',
  State: 'px-2',
  Progress: 'w-[20%] px-2 @max-xl:hidden',
  Actions: 'w-11',
};

function When({ workflow: { finishedAt, repeatsAt, wakesAt } }: { workflow: Workflow }): ReactNode {
  if (finishedAt) return <Relative time={finishedAt} />;
  return (
    wakesAt && (
      <>
        {repeatsAt ? 'repeats' : 'wakes'} <Countdown to={wakesAt} />
      </>
    )
  );
}

function Row({ listed, hasLeft }: { listed: Workflow; hasLeft: boolean }): ReactNode {
  // A row that no longer matches keeps its place under the pointer, but must not show its old state.
  const reread = useRead('workflows.get', { id: listed.id }, { enabled: hasLeft }).data;
  const workflow = hasLeft && reread ? reread : listed;
  const { id, name, state, run, schedule, awaiting } = workflow;
  const detail = describeDetail(workflow);
  const { main, others } = useWorkflowActions(workflow);
  const [signal] = awaiting;
  return (
    <tr className="relative h-13 border-b hover:bg-sunken">
      <th scope="row" className="pr-2 pl-4 font-normal">
        <RowButton onClick={() => goTo('Workflows', { workflowId: id })}>{name}</RowButton>
        <p className="truncate text-small text-muted tabular-nums">
          {[`Workflow ${id}`, run > 1 && `run ${run}`, schedule].filter(Boolean).join(' · ')}
        </p>
      </th>
      <td className="px-2">
        <div className="flex items-center gap-x-2 gap-y-1 phone:flex-wrap phone:py-1.5">
          <div className="min-w-0 flex-1 phone:basis-full">
            <div className="flex items-center gap-2 *:first:shrink-0">
              <WorkflowMark workflow={workflow} />{' '}
              <span className="truncate text-small text-muted">
                {signal === undefined && <When workflow={workflow} />}
              </span>
            </div>
            <p title={detail} className="truncate text-small text-muted">
              {state !== 'paused' && state !== 'cancelled' && detail}
            </p>
          </div>
          {signal !== undefined && (
            <Button
              small
              className="relative"
              onPress={() => workflowDialog.set({ type: 'signal', workflow, signal })}
            >
              Approve…
            </Button>
          )}
        </div>
      </td>
      <td className="px-2 @max-xl:hidden">
        <p className="mb-1 tabular-nums">{describeStepsDone(workflow)}</p>
        <WorkflowBar workflow={workflow} />
      </td>
      <ActionsCell>
        <ActionMenu name={name} actions={main ? [main, ...others] : others} />
      </ActionsCell>
    </tr>
  );
}

export function WorkflowTable({ workflows }: { workflows: Workflow[] }): ReactNode {
  const { rows, hasLeft, containerProps } = useFrozenRows(workflows);
  return (
    <Table label="Workflows" columns={COLUMNS} {...containerProps}>
      {rows.map((workflow) => (
        <Row key={workflow.id} listed={workflow} hasLeft={hasLeft(workflow)} />
      ))}
    </Table>
  );
}
