import type { Workflow } from '@lull/core/internal/contract';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { workflowDialog } from './opened-dialog.ts';
import { announceSignal } from './signal-dialog.tsx';

interface Props {
  workflow: Workflow;
  signal: string;
}

export function Approve({ workflow, signal }: Props): ReactNode {
  const send = useToastedAction('workflows.signal', () => announceSignal(workflow, signal));
  // A second signal would be stored, and would approve a later wait without the user seeing it.
  const isSent = send.isPending || send.isSuccess;
  return (
    <div className="mt-1.5 flex flex-wrap gap-2">
      <Button
        variant="primary"
        icon={Check}
        isDisabled={isSent}
        onPress={({ target }) => {
          // The button is about to be unmounted, which would leave nothing focused.
          target.closest('li')?.focus();
          send.mutate({ id: workflow.id, name: signal });
        }}
      >
        Approve
      </Button>
      <Button isDisabled={isSent} onPress={() => workflowDialog.set({ type: 'signal', workflow, signal })}>
        Approve with data…
      </Button>
    </div>
  );
}

export function SendAhead({ workflow, signal }: Props): ReactNode {
  return (
    <Button small className="mt-1" onPress={() => workflowDialog.set({ type: 'signal', workflow, signal })}>
      Send in advance…
    </Button>
  );
}
