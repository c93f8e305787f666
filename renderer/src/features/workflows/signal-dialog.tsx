import type { Workflow } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons } from '../../ui/form.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { showToast } from '../../ui/toasts.tsx';

export function announceSignal({ state, awaiting }: Workflow, signal: string): void {
  const until =
    state === 'paused' ? 'the workflow is resumed' : !awaiting.includes(signal) && 'a step waits for it';
  showToast(`Sent the signal "${signal}".${until ? ` It is kept until ${until}.` : ''}`);
}

interface Props {
  workflow: Workflow;
  signal: string;
  onClose: () => void;
}

export function SignalDialog({ workflow, signal, onClose }: Props): ReactNode {
  const [data, setData] = useKeptState(`signal ${workflow.id} ${signal}`, '');
  const { close, question } = useDiscardGuard(data !== '', onClose);
  const isAwaited = workflow.awaiting.includes(signal);
  const send = useAction('workflows.signal', {
    onSuccess() {
      announceSignal(workflow, signal);
      onClose();
    },
  });
  function submit(): void {
    if (!send.isPending) send.mutate({ id: workflow.id, name: signal, data: data || undefined });
  }

  const buttons = <FormButtons verb={isAwaited ? 'Approve' : 'Send signal'} action={send} onClose={close} />;
  return (
    <Dialog title={`Send "${signal}" to ${workflow.name}`} onClose={close}>
      <Form onSubmit={submit} error={send.error} buttons={buttons}>
        {!isAwaited && (
          <p className="text-muted">
            No step is waiting for this signal yet. Lull keeps it, and the next step that waits for it
            continues at once.
          </p>
        )}
        <Field
          first
          code
          lines={3}
          label="Data"
          placeholder="None"
          hint="Text or JSON. It becomes the step’s result, which later steps can read."
          value={data}
          onChange={setData}
        />
      </Form>
      {question}
    </Dialog>
  );
}
