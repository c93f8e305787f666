import { useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import type { FieldErrors } from '../data/fields.ts';
import { ErrorNote } from './states.tsx';

export interface Binding<Value> {
  value: Value;
  onChange: (value: Value) => void;
  error: string | undefined;
}

/** For each field of a draft, the props that tie a control to it. */
export type Bind<Draft> = { [Name in keyof Draft]: Binding<Draft[Name]> };

interface Fields<Draft> {
  bind: Bind<Draft>;
  errors: FieldErrors<Draft>;
  setErrors: (errors: FieldErrors<Draft>) => void;
}

/** Editing a field clears its error. */
export function useFields<Draft extends object>(
  draft: Draft,
  setDraft: (draft: Draft) => void,
): Fields<Draft> {
  const [errors, setErrors] = useState<FieldErrors<Draft>>({});
  const binding = (name: keyof Draft): Binding<unknown> => ({
    value: draft[name],
    error: errors[name],
    onChange(value) {
      setDraft({ ...draft, [name]: value });
      setErrors({ ...errors, [name]: undefined });
    },
  });
  const names = Object.keys(draft) as (keyof Draft)[];
  const bind = Object.fromEntries(names.map((name) => [name, binding(name)])) as Bind<Draft>;
  return { bind, errors, setErrors };
}

interface Props {
  onSubmit: () => void;
  /** The error that the engine returned for the last submission. */
  error: Error | null;
  buttons: ReactNode;
  children: ReactNode;
}

/** Submits on Enter, or Mod+Enter in a text area, and then focuses the first invalid field. */
export function Form({ onSubmit, error, buttons, children }: Props): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [submissions, setSubmissions] = useState(0);
  useEffect(() => {
    if (submissions > 0) form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [submissions]);

  return (
    <form
      ref={form}
      noValidate
      className="flex min-h-0 flex-col"
      onKeyDownCapture={(event) => {
        if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
        event.preventDefault();
        event.stopPropagation();
        event.currentTarget.requestSubmit();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
        setSubmissions(submissions + 1);
      }}
    >
      <div className="flex scroll-py-16 flex-col gap-3 overflow-y-auto px-4 pt-1 pb-4">{children}</div>
      {error && <ErrorNote error={error} className="mx-4 mb-3" />}
      <div className="flex justify-end gap-2 border-t px-4 py-3">{buttons}</div>
    </form>
  );
}
