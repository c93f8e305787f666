import { LullError } from '@lull/core/internal/contract';
import type { Queue, QueueSettings } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { call } from '../../data/connection.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { EditConflict, SUPERSEDED } from '../../ui/edit-conflict.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons } from '../../ui/form.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { queueDraftOf, readRules } from './queue-draft.ts';
import type { BlankId, QueueDraft, RuleErrors } from './queue-draft.ts';
import { planEdit } from './queue-edit.ts';
import { RuleEditor } from './rule-editor.tsx';
import { describeRules } from './rule-sentences.ts';

/** Nothing was saved, because the edit would undo these changes, which were made elsewhere. */
interface Conflict {
  conflicts: string[];
  current: Queue;
}

async function findQueue(name: string): Promise<Queue | undefined> {
  return (await call('queues.list', {})).find((queue) => queue.name === name);
}

const describeTaken = (name: string): string =>
  `There is already a queue named "${name}". Choose another name.`;

// `queues.set` both creates and changes, so each of these first checks that it will do the one that was meant.
async function create(name: string, settings: QueueSettings): Promise<Queue> {
  if (await findQueue(name)) throw new LullError('conflict', describeTaken(name));
  return call('queues.set', { name, ...settings });
}

async function edit(opened: Queue, settings: QueueSettings, seen = opened): Promise<Queue | Conflict> {
  const { name } = opened;
  const current = await findQueue(name);
  if (!current)
    throw new LullError(
      'not-found',
      `The queue "${name}" has been removed.`,
      'To have it back, create a new queue.',
    );
  const { changes, conflicts } = planEdit(settings, { opened, seen, current });
  return conflicts.length > 0 ? { conflicts, current } : call('queues.set', { name, ...changes });
}

function checkName(name: string, taken: string[]): string | undefined {
  if (name === '') return 'Give the queue a name, such as backups.';
  return taken.includes(name) ? describeTaken(name) : undefined;
}

/** The errors that still hold once parts have been added or removed, which renumbers the hours. */
function recheck(draft: QueueDraft, shown: RuleErrors): RuleErrors {
  const messages = Object.values(shown);
  return Object.fromEntries(
    Object.entries(readRules(draft).errors).filter(([, error]) => messages.includes(error)),
  );
}

interface Props {
  /** The queue to edit, as it was when the dialog opened. Without one, a queue is created. */
  queue?: Queue;
  /** The part of its rules that takes the focus. */
  first?: BlankId;
  taken: string[];
  onCreated: (name: string) => void;
  onClose: () => void;
}

export function QueueDialog({ queue, first = 'when', taken, onCreated, onClose }: Props): ReactNode {
  const [name, setName] = useKeptState('queue name', '');
  const [draft, setDraft] = useKeptState(`rules of ${queue?.name ?? ''}`, queueDraftOf(queue));
  const [errors, setErrors] = useState<RuleErrors & { name?: string }>({});
  const [conflict, setConflict] = useState<Conflict>();
  const guard = useDiscardGuard(
    name !== '' || JSON.stringify(draft) !== JSON.stringify(queueDraftOf(queue)),
    onClose,
  );
  const saving = useMutation({
    mutationFn: (save: () => Promise<Queue | Conflict>) => save(),
    onSuccess(result) {
      if ('conflicts' in result) return setConflict(result);
      if (!queue) onCreated(result.name);
      onClose();
    },
  });

  function submit(seen?: Queue): void {
    if (saving.isPending) return;
    saving.reset();
    const { settings, errors: ofRules } = readRules(draft);
    const found = { ...ofRules, name: queue ? undefined : checkName(name.trim(), taken) };
    setErrors(found);
    if (Object.values(found).some(Boolean)) return;
    saving.mutate(() => (queue ? edit(queue, settings, seen) : create(name.trim(), settings)));
  }

  const buttons = (
    <FormButtons
      verb={queue ? 'Save' : 'Create queue'}
      action={saving}
      {...(conflict && SUPERSEDED)}
      onClose={guard.close}
    />
  );
  return (
    <Dialog width="wide" title={queue ? `Edit the queue ${queue.name}` : 'New queue'} onClose={guard.close}>
      <Form onSubmit={submit} error={saving.error} buttons={buttons}>
        {!queue && (
          <Field
            first
            label="Name"
            value={name}
            error={errors.name}
            onChange={(text) => {
              setName(text);
              setErrors({ ...errors, name: undefined });
            }}
          />
        )}
        <RuleEditor
          draft={draft}
          errors={errors}
          first={queue && first}
          onChange={(next, edited) => {
            setDraft(next);
            setErrors(
              edited ? { ...errors, [edited]: undefined } : { ...recheck(next, errors), name: errors.name },
            );
          }}
        />
        {conflict && (
          <EditConflict
            labels={conflict.conflicts}
            current={`Its rules are now: ${describeRules(conflict.current)}`}
            onOverride={() => submit(conflict.current)}
          />
        )}
      </Form>
      {guard.question}
    </Dialog>
  );
}
