import { queueSettings, queueWhen, WHEN_WORDS } from '@lull/core/internal/contract';
import type { Queue } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../data/calls.ts';
import { FieldReader, wholeNumber } from '../data/fields.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Select } from '../ui/fields.tsx';
import { Form, useFields } from '../ui/form.tsx';

const MAX_SLOTS = queueSettings.shape.concurrency.unwrap().maxValue ?? undefined;
const WHEN_OPTIONS = queueWhen.options.map((when) => [when, WHEN_WORDS[when]] as const);

interface Props {
  /** The queue to edit. Without one, a queue is created. */
  queue?: Queue;
  /** Creating a queue under one of these names would overwrite that queue's settings. */
  taken?: string[];
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function QueueDialog({ queue, taken = [], onSaved, onClose }: Props): ReactNode {
  const [draft, setDraft] = useState({
    name: queue?.name ?? '',
    slots: String(queue?.concurrency ?? 1),
    when: queue?.when ?? 'always',
  });
  const { bind, setErrors } = useFields(draft, setDraft);
  const save = useAction('queues.set', {
    onSuccess({ name }) {
      onSaved?.(name);
      onClose();
    },
  });

  function submit(): void {
    const fields = new FieldReader(draft);
    const name = fields.required('name', 'Give the queue a name, such as backups.');
    if (taken.includes(name))
      fields.refuse('name', `There is already a queue named "${name}". Choose another name.`);
    fields.required('slots', 'Say how many jobs may run at once, such as 1.');
    const concurrency = fields.optional('slots', (text) => wholeNumber(text, MAX_SLOTS));
    setErrors(fields.errors);
    if (fields.ok) save.mutate({ name, concurrency, when: draft.when });
  }

  const buttons = (
    <>
      <Button onPress={onClose}>Close</Button>
      <Button type="submit" variant="primary" isPending={save.isPending}>
        {queue ? 'Save' : 'Create queue'}
      </Button>
    </>
  );
  return (
    <Dialog title={queue ? `Edit the queue ${queue.name}` : 'New queue'} onClose={onClose}>
      <Form onSubmit={submit} error={save.error} buttons={buttons}>
        {!queue && <Field first label="Name" {...bind.name} />}
        <Field
          first={Boolean(queue)}
          label="Slots"
          hint="How many of its jobs may run at once."
          {...bind.slots}
        />
        <Select label="When it runs" options={WHEN_OPTIONS} {...bind.when} />
      </Form>
    </Dialog>
  );
}
