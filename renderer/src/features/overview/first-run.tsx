import { Play } from 'lucide-react';
import { useState } from 'react';
import type { FormEvent, ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { inspectAndFocus } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Field } from '../../ui/fields.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { ErrorNote } from '../../ui/states.tsx';

/** `home` reveals the engine's operating system, which may differ from the browser's. */
export function FirstRun({ home }: { home: string }): ReactNode {
  const [command, setCommand] = useKeptState('first command', home.startsWith('/') ? 'df -h .' : 'dir');
  const [error, setError] = useState<string>();
  const add = useAction('jobs.add', { onSuccess: ({ id }) => inspectAndFocus(id) });

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (command.trim() === '') setError('Type a command, such as: echo hello');
    else if (!add.isPending) add.mutate({ command });
  }

  return (
    <form aria-label="First job" onSubmit={submit} className="flex flex-col gap-4">
      <div>
        <h2 className="text-headline font-semibold tracking-tight">Run your first job</h2>
        <p className="text-muted">
          Lull runs commands now, on a schedule or while you are away, and records the result of each.
        </p>
      </div>
      <Field
        code
        label="Try a command"
        hint="It runs in your home folder, and its output shows here."
        error={error}
        value={command}
        onChange={(typed) => {
          setCommand(typed);
          setError(undefined);
        }}
        action={
          <Button type="submit" variant="primary" icon={Play} isPending={add.isPending}>
            Run it
          </Button>
        }
      />
      {add.error && <ErrorNote error={add.error} />}
    </form>
  );
}
