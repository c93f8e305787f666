import type { Workflow } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { Relative } from '../../ui/time.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { Countdown } from './countdown.tsx';
import { openWorkflowDialog } from './opened-dialog.ts';
import { useWorkflowActions } from './workflow-actions.ts';
import { describeStepsDone, WorkflowBar, WorkflowMark } from './workflow-mark.tsx';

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

function Row({ workflow: listed, hasLeft }: { workflow: Workflow; hasLeft: boolean }): ReactNode {
  // A row that no longer matches keeps its place under the pointer, but must not show its old state.
  const workflow = useRead('workflows.get', { id: listed.id }, { enabled: hasLeft }).data;
  return <Cells workflow={hasLeft && workflow ? workflow : listed} />;
}

function Cells({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, state, run, detail, schedule, awaiting } = workflow;
  const { main, others } = useWorkflowActions(workflow);
  const [signal] = awaiting;
  return (
    <tr className="relative h-13 border-b hover:bg-sunken">
      <th scope="row" className="pr-2 pl-4 font-normal">
        <button
          type="button"
          onClick={() => goTo('Workflows', { workflowId: id })}
          className="block max-w-full truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-active focus-visible:after:outline-2"
        >
          {name}
        </button>
        <p className="truncate text-small text-muted tabular-nums">
          {[`Workflow ${id}`, run > 1 && `run ${run}`, schedule].filter(Boolean).join(' · ')}
        </p>
      </th>
      <td className="px-2">
        <div className="flex items-center gap-2">
          <div className="min-w-0 flex-1">
            <div className="flex items-center gap-2 *:first:shrink-0">
              <WorkflowMark state={state} />{' '}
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
              onPress={() => openWorkflowDialog({ type: 'signal', workflow, signal })}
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
      <td className="px-2">
        <div className="relative flex justify-end">
          <ActionMenu label={`Actions for ${name}`} actions={main ? [main, ...others] : others} />
        </div>
      </td>
    </tr>
  );
}

export function WorkflowTable({ workflows }: { workflows: Workflow[] }): ReactNode {
  const { rows, hasLeft, containerProps } = useFrozenRows(workflows);
  return (
    <div className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
      <table
        aria-label="Workflows"
        className="w-full table-fixed text-left whitespace-nowrap"
        {...containerProps}
      >
        <thead className="sticky top-0 z-1 bg-surface text-small text-muted shadow-[inset_0_-1px_var(--color-line)]">
          <tr className="h-7.5 *:font-medium">
            <th className="w-[28%] pl-4">Workflow</th>
            <th className="px-2">State</th>
            <th className="w-[20%] px-2 @max-xl:hidden">Progress</th>
            <th className="w-11">
              <span className="sr-only">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((workflow) => (
            <Row key={workflow.id} workflow={workflow} hasLeft={hasLeft(workflow)} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
