import { createContext, use, useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import type { FieldErrors } from '../data/fields.ts';
import { Button } from './button.tsx';
import type { ButtonProps } from './button.tsx';
import { DialogFooter } from './dialog.tsx';
import type { ActionState } from './dialog.tsx';
import { useKeptState } from './kept-state.ts';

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

/** For a draft that lasts as long as its form. After a reload, the form that starts from the same values gets it. */
export function useDraft<Draft extends object>(initial: Draft): Fields<Draft> & { draft: Draft } {
  const [draft, setDraft] = useKeptState(`draft ${JSON.stringify(initial)}`, initial);
  return { draft, ...useFields(draft, setDraft) };
}

const SubmitContext = createContext<((handler: () => void) => void) | null>(null);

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

  function submit(handler: () => void): void {
    handler();
    setSubmissions(submissions + 1);
  }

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
        submit(onSubmit);
      }}
    >
      <div className="flex scroll-py-16 flex-col gap-3 overflow-y-auto px-4 pt-1 pb-4">{children}</div>
      <DialogFooter error={error}>
        <SubmitContext value={submit}>{buttons}</SubmitContext>
      </DialogFooter>
    </form>
  );
}

/** Submits its form to its own handler. Enter in a field never presses it. */
export function ManualSubmit({ onSubmit, ...props }: ButtonProps & { onSubmit: () => void }): ReactNode {
  const submit = use(SubmitContext);
  return <Button {...props} onPress={() => submit?.(onSubmit)} />;
}

interface FormButtonsProps extends Pick<ButtonProps, 'variant' | 'isDisabled'> {
  /** The label of the submit button. */
  verb: string;
  action: ActionState;
  closeLabel?: 'Close' | 'Cancel';
  onClose: () => void;
}

export function FormButtons({ verb, action, closeLabel, onClose, ...props }: FormButtonsProps): ReactNode {
  return (
    <>
      <Button onPress={onClose}>{closeLabel ?? 'Close'}</Button>
      <Button type="submit" variant="primary" isPending={action.isPending} {...props}>
        {verb}
      </Button>
    </>
  );
}
