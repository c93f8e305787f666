import type { WorkflowCheck } from '@lull/core/internal/contract';
import { CircleAlert } from 'lucide-react';
import { useId, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { indentAt, rangeOfLine } from './source-lines.ts';

const LINE_PX = 18;
const PADDING_PX = 6;
const PLACEHOLDER = `name: weekly-report
steps:
  - run: ./request-export.sh
  - sleep: 30m
  - wait: { signal: approved, timeout: 1d }
  - run: ./publish.sh`;

function keepIndent(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
  const { value, selectionStart } = event.currentTarget;
  // oxlint-disable-next-line typescript/no-deprecated -- any other way of inserting text empties the undo history
  if (document.execCommand('insertText', false, `\n${indentAt(value, selectionStart)}`))
    event.preventDefault();
}

interface Props {
  value: string;
  onChange: (text: string) => void;
  problems: WorkflowCheck['problems'];
  error?: string;
  lines: number;
  /** Takes the focus when its dialog opens. */
  first?: boolean;
}

/** A text area with line numbers. Problems are listed below it, and pressing one selects its line. */
export function SourceEditor({ value, onChange, problems, error, lines, first }: Props): ReactNode {
  const id = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const isInvalid = problems.length > 0 || error !== undefined;
  const above = Math.floor(scrolled / LINE_PX);
  const inView = Math.max(0, Math.min(lines + 2, value.split('\n').length - above));

  function showLine(line: number): void {
    area.current?.focus();
    area.current?.setSelectionRange(...rangeOfLine(value, line));
    area.current?.scrollTo(0, (line - lines / 2) * LINE_PX);
  }

  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="text-small font-medium">
        Workflow, in YAML or JSON
      </label>
      <div
        className={`relative overflow-hidden rounded-md border bg-surface pl-10 font-mono text-small -outline-offset-1 outline-active focus-within:outline-2 ${isInvalid ? 'border-danger outline-danger' : 'border-edge'}`}
      >
        <div aria-hidden className="absolute inset-y-0 left-0 w-10 border-r bg-sunken" />
        <div
          aria-hidden
          style={{ top: PADDING_PX - (scrolled % LINE_PX) }}
          className="absolute inset-x-0 select-none"
        >
          {Array.from({ length: inView }, (_, index) => above + index + 1).map((number) => (
            <div
              key={number}
              className={
                problems.some(({ line }) => line === number)
                  ? 'bg-danger-wash font-bold text-danger'
                  : 'text-muted'
              }
            >
              <div className="w-8 text-right">{number}</div>
            </div>
          ))}
        </div>
        <textarea
          ref={area}
          id={id}
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- a dialog must move the focus into itself
          autoFocus={first}
          wrap="off"
          spellCheck={false}
          value={value}
          placeholder={PLACEHOLDER}
          aria-invalid={isInvalid}
          aria-describedby={`${id}-problems`}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={keepIndent}
          onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
          style={{ height: lines * LINE_PX + 2 * PADDING_PX, paddingBlock: PADDING_PX }}
          className="relative block w-full resize-none px-2 outline-none"
        />
      </div>
      <ul
        id={`${id}-problems`}
        aria-label="Problems"
        aria-live="polite"
        className="max-h-24 overflow-y-auto text-small"
      >
        {error && <li className="text-danger">{error}</li>}
        {problems.map(({ line, message }, index) => (
          <li key={index}>
            <button
              type="button"
              onClick={() => showLine(line)}
              className="flex w-full gap-1.5 rounded py-0.5 text-left wrap-anywhere hover:bg-hover"
            >
              <CircleAlert className="mt-0.5 text-danger" />
              <span>
                <span className="font-medium text-danger">Line {line}:</span> {message}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
