import { ChevronDown, FastForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog, DialogTrigger, Heading, Popover } from 'react-aria-components';
import { useAction, useRead } from '../../data/calls.ts';
import { FieldReader, positiveDuration, wholeNumber } from '../../data/fields.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { FLOATING } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, useDraft } from '../../ui/form.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { isDraining } from './start-drain.ts';

function BudgetForm({ queue, onStarted }: { queue: string | undefined; onStarted: () => void }): ReactNode {
  const { draft, bind, setErrors } = useDraft({ jobs: '', time: '' });
  const start = useAction('drains.start', { onSuccess: onStarted });

  function submit(): void {
    const fields = new FieldReader(draft);
    const maxJobs = fields.optional('jobs', wholeNumber);
    const forMs = fields.optional('time', positiveDuration);
    setErrors(fields.errors);
    if (fields.ok) start.mutate({ queue, maxJobs, forMs });
  }

  const button = (
    <Button type="submit" variant="primary" isPending={start.isPending}>
      Start drain
    </Button>
  );
  return (
    <Form onSubmit={submit} error={start.error} buttons={button}>
      <p className="text-small text-muted">
        At either limit, the drain starts no more jobs and lets running jobs finish.
      </p>
      <Field first label="Job limit" placeholder="None" {...bind.jobs} />
      <Field label="Time limit" placeholder="None" hint="Such as 90s, 10m or 1h30m." {...bind.time} />
    </Form>
  );
}

/** Drains one queue, or all of them when none is named. */
export function DrainButton({ queue }: { queue: string | undefined }): ReactNode {
  const start = useToastedAction('drains.start');
  const drains = useRead('drains.list', {});
  const draining = isDraining(drains.data ?? [], queue);
  return (
    <div className="flex">
      <Button
        icon={FastForward}
        className="rounded-r-none aria-disabled:text-muted"
        isPending={start.isPending || draining}
        onPress={() => start.mutate({ queue })}
      >
        <span className="max-w-24 truncate @xl:max-w-48">Drain {queue ?? 'all'}</span>
      </Button>
      <DialogTrigger>
        <IconButton
          variant="plain"
          icon={ChevronDown}
          label="Drain with a budget"
          className="-ml-px rounded-l-none"
        />
        <Popover placement="bottom end" offset={4} className={`${FLOATING} w-72`}>
          <Dialog className="outline-none">
            {({ close }) => (
              <>
                <Heading slot="title" className="px-4 pt-3 font-semibold wrap-anywhere">
                  Drain {queue ?? 'all queues'} with a budget
                </Heading>
                <BudgetForm queue={queue} onStarted={close} />
              </>
            )}
          </Dialog>
        </Popover>
      </DialogTrigger>
    </div>
  );
}
