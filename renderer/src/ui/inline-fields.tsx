import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const CONTROL =
  'absolute inset-0 size-full min-w-0 truncate rounded-md border border-edge bg-surface pl-1.5 font-medium aria-invalid:border-danger aria-invalid:outline-danger';

/** As wide as `text`. Not every browser can size a control by its content, so a hidden copy of the text does. */
function Sized({ text, room, children }: { text: string; room: string; children: ReactNode }): ReactNode {
  return (
    <span className="relative inline-block max-w-full min-w-0">
      <span
        aria-hidden
        className={`invisible block h-6.5 overflow-hidden pl-1.5 font-medium whitespace-pre ${room}`}
      >
        {text}
      </span>
      {children}
    </span>
  );
}

interface Inline {
  value: string;
  onChange: (value: string) => void;
}

interface InlineInputProps extends Inline, Omit<ComponentProps<'input'>, keyof Inline> {
  /** A small button inside the field, at its end. */
  action?: ReactNode;
}

/** A text field that stands in a sentence. The caller gives it an accessible name. */
export function InlineInput({ onChange, action, ...props }: InlineInputProps): ReactNode {
  return (
    <Sized text={props.value || (props.placeholder ?? '')} room={action ? 'pr-7' : 'min-w-6 pr-2.25'}>
      <input
        {...props}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
        className={`${CONTROL} placeholder:font-normal ${action ? 'pr-6' : ''}`}
      />
      {action && <span className="absolute top-px right-px flex">{action}</span>}
    </Sized>
  );
}

/** A choice that stands in a sentence. `choices` has the words for each value. */
export function InlineSelect({
  choices,
  onChange,
  ...props
}: Inline & { choices: Record<string, string> } & Omit<ComponentProps<'select'>, keyof Inline>): ReactNode {
  return (
    <Sized text={choices[props.value] ?? ''} room="pr-6.5">
      <select
        {...props}
        onChange={(event) => onChange(event.target.value)}
        className={`${CONTROL} appearance-none pr-5 hover:bg-hover`}
      >
        {Object.entries(choices).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1.5 right-1.25 text-muted" />
    </Sized>
  );
}
