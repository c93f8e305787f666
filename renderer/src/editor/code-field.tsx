import type { LineMessage } from '@lull/core/internal/contract';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import { useId, useRef } from 'react';
import type { ReactNode } from 'react';
import { forConsole } from '../data/hints.ts';
import { LABEL } from '../ui/fields.tsx';
import { CodeInput } from './code-input.tsx';
import type { Language, TextControl } from './base/editor-props.ts';
import { rangeOfLine } from './source-lines.ts';

const KINDS = {
  Problems: { Icon: CircleAlert, colour: 'text-danger' },
  Warnings: { Icon: TriangleAlert, colour: 'text-warning' },
};

const reword = (messages: LineMessage[] = []): LineMessage[] =>
  messages.map(({ line, message }) => ({ line, message: forConsole(message) }));

interface MessagesProps {
  /** Of the field. */
  id: string;
  kind: keyof typeof KINDS;
  messages: LineMessage[];
  isNumbered: boolean;
  onPress: (line: number) => void;
}

function Messages({ id, kind, messages, isNumbered, onPress }: MessagesProps): ReactNode {
  const { Icon, colour } = KINDS[kind];
  if (messages.length === 0) return null;
  return (
    <ul aria-label={kind}>
      {messages.map(({ line, message }, index) => (
        <li key={index}>
          <button
            id={`${id}-${kind}-${index}`}
            type="button"
            onClick={() => onPress(line)}
            className="flex w-full gap-1.5 rounded py-0.75 text-left wrap-anywhere select-text hover:bg-hover"
          >
            <Icon className={`mt-0.5 ${colour}`} />
            <span>
              {isNumbered && <span className={`font-medium ${colour}`}>Line {line}: </span>}
              {message}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export interface CodeFieldProps {
  label: string;
  language: Language;
  value: string;
  onChange: (text: string) => void;
  /** The height of a file. A shell line starts at this height, and grows with its text. */
  lines: number;
  problems?: LineMessage[];
  warnings?: LineMessage[];
  /** About the whole text. */
  error?: string;
  hint?: string;
  placeholder?: string;
  /** Shown opposite the label. */
  aside?: ReactNode;
  /** Takes the focus when its dialog opens. */
  first?: boolean;
}

/** An editor with its label. Problems and warnings are listed below it, and pressing one selects its line. */
export function CodeField({
  label,
  lines,
  problems: givenProblems,
  warnings: givenWarnings,
  error,
  hint,
  placeholder = '',
  aside,
  first = false,
  ...props
}: CodeFieldProps): ReactNode {
  const [problems, warnings] = [reword(givenProblems), reword(givenWarnings)];
  const id = useId();
  const control = useRef<TextControl>(null);
  const isShell = props.language.name === 'shell';
  const isInvalid = problems.length > 0 || error !== undefined;
  const height = `calc(${lines}lh + 10px)`;
  // A list's label would stand in for its text, so each message is named.
  const describedBy = [
    (error ?? hint) && `${id}-note`,
    ...problems.map((_, index) => `${id}-Problems-${index}`),
    ...warnings.map((_, index) => `${id}-Warnings-${index}`),
  ];
  const listing = {
    id,
    isNumbered: !isShell || props.value.trim().includes('\n'),
    onPress(line: number): void {
      control.current?.focus();
      control.current?.setSelectionRange(...rangeOfLine(props.value, line));
    },
  };
  return (
    <div className="flex min-w-0 flex-col">
      <div className="flex items-baseline justify-between gap-3">
        {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions -- a label focuses only a native control by itself */}
        <label
          id={`${id}-label`}
          htmlFor={id}
          className={`${LABEL} mb-1`}
          onClick={() => control.current?.focus()}
        >
          {label}
        </label>
        {aside}
      </div>
      <div
        style={isShell ? { minHeight: height } : { height }}
        className={`flex rounded-md border bg-surface font-mono text-small -outline-offset-1 focus-within:outline-2 ${isShell ? 'max-h-48' : ''} ${isInvalid ? 'border-danger outline-danger' : 'border-edge outline-active'}`}
      >
        <CodeInput
          {...props}
          ref={control}
          first={first}
          placeholder={placeholder}
          problems={problems}
          warnings={warnings}
          attributes={{
            id,
            'aria-labelledby': `${id}-label`,
            'aria-describedby': describedBy.filter(Boolean).join(' '),
            'aria-invalid': String(isInvalid),
          }}
        />
      </div>
      <div aria-live="polite" className="max-h-28 overflow-y-auto text-small not-empty:mt-1">
        {error ? (
          <p id={`${id}-note`} className="wrap-anywhere text-danger">
            {error}
          </p>
        ) : (
          hint && (
            <p id={`${id}-note`} className="text-muted">
              {hint}
            </p>
          )
        )}
        <Messages kind="Problems" messages={problems} {...listing} />
        <Messages kind="Warnings" messages={warnings} {...listing} />
      </div>
    </div>
  );
}
