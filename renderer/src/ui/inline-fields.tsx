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

/** A text field that stands in a sentence. The caller gives it an accessible name. */
export function InlineInput({
  onChange,
  ...props
}: Inline & Omit<ComponentProps<'input'>, keyof Inline>): ReactNode {
  return (
    <Sized text={props.value || (props.placeholder ?? '')} room="min-w-6 pr-2.5">
      <input
        {...props}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
        className={`${CONTROL} placeholder:font-normal`}
      />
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
