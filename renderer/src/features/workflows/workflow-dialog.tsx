import { plural } from '@lull/core/internal/contract';
import type { Workflow } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { EditorDialog } from './editor-dialog.tsx';
import { workflowDialog } from './opened-dialog.ts';
import { SignalDialog } from './signal-dialog.tsx';

const close = (): void => workflowDialog.set(null);

function CancelWorkflow({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, stepsDone, stepsTotal, finishedAt } =
    useRead('workflows.get', { id: workflow.id }).data ?? workflow;
  const cancel = useAction('workflows.cancel', { onSuccess: close });
  const left = stepsTotal - stepsDone;
  const effect =
    left > 0
      ? `${plural(left, 'step')} will not be completed, and running steps are stopped. Finished steps are not affected, and Retry runs the rest.`
      : 'It will not repeat.';
  return (
    <Confirm
      destructive
      title={`Cancel the workflow ${name}?`}
      verb="Cancel workflow"
      disabled={finishedAt !== null}
      action={cancel}
      onConfirm={() => cancel.mutate({ id })}
      onClose={close}
    >
      {finishedAt === null ? effect : 'It has ended in the meantime.'}
    </Confirm>
  );
}

/** Whichever dialog about a workflow is open. */
export function WorkflowDialog(): ReactNode {
  const dialog = useSharedState(workflowDialog);
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'write':
      return <EditorDialog from={dialog.from} onClose={close} />;
    case 'cancel':
      return <CancelWorkflow workflow={dialog.workflow} />;
    case 'signal':
      return <SignalDialog workflow={dialog.workflow} signal={dialog.signal} onClose={close} />;
  }
}
