import { formatDuration, plural } from '@lull/core/internal/contract';
import type { Settings } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { onlyEdited } from '../../data/fields.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { readDraft, toDraft } from './retention-draft.ts';
import { Setting } from './setting.tsx';

function RetentionDialog({ stored, onClose }: { stored: Settings; onClose: () => void }): ReactNode {
  const [opened] = useKeptState('stored retention', stored);
  const { draft, bind, setErrors } = useDraft(toDraft(opened));
  const save = useAction('settings.set', { onSuccess: onClose });

  function submit(): void {
    const read = readDraft(draft);
    if ('errors' in read) setErrors(read.errors);
    else if (!save.isPending) save.mutate(onlyEdited(opened, read.settings));
  }

  const buttons = <FormButtons verb="Save" action={save} closeLabel="Cancel" onClose={onClose} />;
  return (
    <Dialog title="What is kept" onClose={onClose}>
      <Form onSubmit={submit} error={save.error} buttons={buttons}>
        <p className="text-muted">
          Anything beyond these limits is deleted permanently, except failures that still need attention.
        </p>
        <Field first label="Keep finished work for" hint="Such as 30d." {...bind.keepForMs} />
        <Field
          label="Maximum finished jobs to keep"
          hint="The busiest schedules, batches and queues lose their oldest first."
          {...bind.keepJobs}
        />
        <Field
          label="Daily backups to keep"
          hint="0 turns daily backups off. Backups made by hand are counted apart."
          {...bind.keepBackups}
        />
      </Form>
    </Dialog>
  );
}

export function Retention({ stored }: { stored: Settings }): ReactNode {
  const [editing, setEditing] = useKeptState('retention dialog', false);
  const { keepForMs, keepJobs, keepBackups } = stored;
  const history = `Finished work for ${formatDuration(keepForMs)}, up to ${plural(keepJobs, 'job')}`;
  const backups =
    keepBackups > 0 ? `, and ${plural(keepBackups, 'daily backup')}.` : '. No daily backup is made.';
  return (
    <Setting name="What is kept" about={history + backups}>
      <Button onPress={() => setEditing(true)}>Change…</Button>
      {editing && <RetentionDialog stored={stored} onClose={() => setEditing(false)} />}
    </Setting>
  );
}
