import { describeError, isRefusal } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { readField, writeField } from '../../navigation/address-field.ts';
import { SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';

export function RenameDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const { draft, bind, setErrors } = useDraft({ to: name });
  const source = useRead('schedules.get', { name }).data?.source;
  const rename = useAction('schedules.rename', {
    onSuccess(renamed) {
      showToast(`Renamed ${name} to ${renamed.name}.`);
      onClose();
      // The screen would otherwise go on showing what has the old name, which is nothing.
      if (readField(SCHEDULE_FIELD) === name) writeField(SCHEDULE_FIELD, renamed.name);
    },
    onError: (error) => isRefusal(error) && setErrors({ to: describeError(error) }),
  });

  function submit(): void {
    const to = draft.to.trim();
    if (to === '') setErrors({ to: 'Give the schedule a name.' });
    else if (to === name) onClose();
    else if (!rename.isPending) rename.mutate({ name, to });
  }

  const buttons = <FormButtons verb="Rename" action={rename} closeLabel="Cancel" onClose={onClose} />;
  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <Form onSubmit={submit} error={isRefusal(rename.error) ? null : rename.error} buttons={buttons}>
        <Field first label="New name" {...bind.to} />
        <p className="text-muted">
          It keeps its history and its waiting jobs, and the schedules that follow it go on doing so.
        </p>
        {source && (
          <Warnings
            warnings={[
              `It is declared by ${source}. Give it the new name there too, or that will change it back.`,
            ]}
          />
        )}
      </Form>
    </Dialog>
  );
}
