import { describeDetail, formatMoment } from '@lull/core/internal/contract';
import type { WorkflowDetail } from '@lull/core/internal/contract';
import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Code, Facts, Screen } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Elapsed, useNow } from '../../ui/time.tsx';
import { Due } from './countdown.tsx';
import { RawEvents } from './raw-events.tsx';
import { StepFlow } from './step-flow.tsx';
import { useWorkflowActions } from './workflow-actions.ts';
import { describeStepsDone, WorkflowBar, WorkflowMark } from './workflow-mark.tsx';

function Actions({ workflow }: { workflow: WorkflowDetail }): ReactNode {
  const { main, others } = useWorkflowActions(workflow);
  return (
    <>
      {main && (
        <Button variant={workflow.finishedAt ? 'primary' : 'plain'} icon={main.icon} onPress={main.run}>
          {main.label}
        </Button>
      )}
      <ActionMenu name={workflow.name} actions={others} />
    </>
  );
}

function About({ workflow }: { workflow: WorkflowDetail }): ReactNode {
  const { id, state, run, schedule, source, createdAt, finishedAt, deadlineAt, repeatsAt } = workflow;
  const detail = describeDetail(workflow);
  const now = useNow();
  return (
    <section aria-label="About the workflow" className="border-b px-4 py-3 *:max-w-270">
      <div className="mb-2 flex items-center gap-3 whitespace-nowrap tabular-nums">
        <h2 className="text-headline font-semibold tracking-tight">{describeStepsDone(workflow)}</h2>
        <WorkflowMark workflow={workflow} />
        <span className="ml-auto truncate text-muted">
          Workflow {id}
          {run > 1 && `, run ${run}`}
        </span>
      </div>
      <WorkflowBar workflow={workflow} />
      {/* The line keeps its height when empty, or the steps below would move. */}
      <p className="my-2 min-h-5 wrap-anywhere">
        {state === 'paused' ? 'No further step starts until it is resumed. Its timers keep running.' : detail}
        {state === 'succeeded' && finishedAt && !detail && (
          <>
            Finished in <Elapsed from={createdAt} to={finishedAt} />
          </>
        )}
      </p>
      <Facts
        facts={{
          Started: formatMoment(createdAt, now),
          Ended: finishedAt && formatMoment(finishedAt, now),
          Deadline: deadlineAt && <Due at={deadlineAt} />,
          Repeats: repeatsAt && <Due at={repeatsAt} />,
          Schedule: schedule && <Link onPress={() => goTo('Schedules', { schedule })}>{schedule}</Link>,
          Folder: source && <Code>{source.cwd}</Code>,
        }}
      />
    </section>
  );
}

export function WorkflowPage({ id }: { id: number }): ReactNode {
  const query = useRead('workflows.get', { id });
  const back = { label: 'All workflows', onPress: () => goTo('Workflows') };
  const removed = (
    <Empty
      icon={Archive}
      title="This workflow is no longer kept"
      action={<Button onPress={() => goTo('Workflows')}>Show the others</Button>}
    >
      Old finished workflows are removed automatically.
    </Empty>
  );
  return (
    <Screen
      title={query.data?.name ?? `Workflow ${id}`}
      back={back}
      actions={query.isSuccess && <Actions workflow={query.data} />}
    >
      <Loaded query={query} notFound={removed}>
        {(workflow) => (
          <div className="min-h-0 flex-1 overflow-y-auto">
            <About workflow={workflow} />
            <div className="p-4 *:max-w-270">
              <StepFlow steps={workflow.steps} workflow={workflow} />
            </div>
            <RawEvents workflow={workflow} />
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
