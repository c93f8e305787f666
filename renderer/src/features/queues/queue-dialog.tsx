import { exactDuration, ON_RETURN_WORDS, onReturn, QUEUE_DEFAULTS } from '@lull/core/internal/contract';
import type { Queue } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { onlyEdited } from '../../data/fields.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Select } from '../../ui/fields.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import type { Bind } from '../../ui/form.tsx';
import { queueDraftOf, readQueue } from './queue-draft.ts';
import type { QueueDraft } from './queue-draft.ts';

const WHEN_OPTIONS = [
  ['always', 'Always'],
  ['idle', 'When I am away'],
  ['manual', 'Only when drained'],
] as const;
const WHERE_OPTIONS = [
  ['here', 'Here'],
  ['remote', 'On other machines'],
] as const;
const ON_RETURN_OPTIONS = onReturn.options.map((choice) => [choice, ON_RETURN_WORDS[choice]] as const);

function IdleFields({ bind }: { bind: Bind<QueueDraft> }): ReactNode {
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="Idle after"
          placeholder={exactDuration(QUEUE_DEFAULTS.idleAfterMs)}
          hint="Time with no keyboard or pointer input. A locked screen counts as idle at once."
          {...bind.idleAfter}
        />
        <Field
          label="Maximum wait"
          placeholder="No limit"
          hint="Work that has waited this long runs anyway."
          {...bind.maxWait}
        />
      </div>
      <Select label="When I return" options={ON_RETURN_OPTIONS} {...bind.onReturn} />
    </>
  );
}

function RemoteFields({
  bind,
  saved,
  first,
}: {
  bind: Bind<QueueDraft>;
  saved: boolean;
  first: boolean;
}): ReactNode {
  return (
    <>
      <Field
        code
        first={first}
        label="Address of Redis"
        placeholder="redis://nas:6379"
        hint={
          saved
            ? 'A saved password is not shown. It is kept while the address stays the same.'
            : 'Workers take their jobs from it. With a password: redis://:PASSWORD@HOST:6379'
        }
        {...bind.address}
      />
      <Field
        label="Jobs to hand over ahead"
        placeholder={String(QUEUE_DEFAULTS.ahead)}
        hint="Workers can run up to this many jobs while this machine sleeps. Each worker sets its own slots."
        {...bind.ahead}
      />
    </>
  );
}

interface Props {
  /** The queue to edit. Without one, a queue is created. */
  queue?: Queue;
  /** Creating a queue under one of these names would overwrite that queue's settings. */
  taken?: string[];
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function QueueDialog({ queue, taken = [], onSaved, onClose }: Props): ReactNode {
  const [opened] = useState(queueDraftOf(queue));
  const { draft, bind, setErrors } = useDraft(opened);
  // A field that appears later must not take the focus from the select that revealed it.
  const [moved, setMoved] = useState(false);
  const first = Boolean(queue) && !moved;
  const save = useAction('queues.set', {
    onSuccess({ name }) {
      onSaved?.(name);
      onClose();
    },
  });

  function submit(): void {
    const { input, errors } = readQueue(draft, taken);
    setErrors(errors);
    if (Object.keys(errors).length > 0) return;
    save.mutate(queue ? { ...onlyEdited(readQueue(opened, []).input, input), name: input.name } : input);
  }

  const buttons = <FormButtons verb={queue ? 'Save' : 'Create queue'} action={save} onClose={onClose} />;
  return (
    <Dialog title={queue ? `Edit the queue ${queue.name}` : 'New queue'} onClose={onClose}>
      <Form onSubmit={submit} error={save.error} buttons={buttons}>
        {!queue && <Field first label="Name" {...bind.name} />}
        <Select
          label="Where its jobs run"
          options={WHERE_OPTIONS}
          {...bind.where}
          onChange={(where) => {
            setMoved(true);
            bind.where.onChange(where);
          }}
        />
        {draft.where === 'here' ? (
          <Field first={first} label="Slots" hint="How many of its jobs may run at once." {...bind.slots} />
        ) : (
          <RemoteFields bind={bind} saved={Boolean(queue?.remote)} first={first} />
        )}
        <Select label="When it runs" options={WHEN_OPTIONS} {...bind.when} />
        {draft.when === 'idle' && <IdleFields bind={bind} />}
        <div className="flex flex-col gap-1.5">
          <Checkbox label="Start jobs only on mains power" {...bind.onAc} />
          <Checkbox label="Keep the machine awake while its jobs run" {...bind.keepAwake} />
        </div>
      </Form>
    </Dialog>
  );
}
