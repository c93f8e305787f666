import { formatCount, MAX_SEARCH_LENGTH } from '@lull/core/internal/contract';
import { ChevronDown, ChevronUp, Search } from 'lucide-react';
import { useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { takeWantedFocus } from './find-focus.ts';
import type { Finding } from './use-finding.ts';

const FIELD = 'h-6 rounded-md border bg-surface text-small aria-invalid:border-danger';

/** Also keeps the key from a form that the output is in. */
function takesEnter(event: KeyboardEvent): boolean {
  if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return false;
  event.preventDefault();
  return true;
}

/** Escape empties a field before it closes what the field is in. */
function takesEscape(event: KeyboardEvent<HTMLInputElement>): boolean {
  if (event.key !== 'Escape' || event.currentTarget.value === '') return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}

function LineField({ onEnter }: { onEnter: (line: number) => void }): ReactNode {
  const [typed, setTyped] = useState('');
  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (takesEscape(event)) setTyped('');
    if (!takesEnter(event) || typed === '') return;
    onEnter(Math.max(1, Number(typed)));
    event.currentTarget.select();
  }
  return (
    <input
      aria-label="Go to line"
      placeholder="Line"
      inputMode="numeric"
      enterKeyHint="go"
      autoComplete="off"
      value={typed}
      onChange={({ target }) => setTyped(target.value.replace(/\D/g, '').slice(0, 9))}
      onKeyDown={onKeyDown}
      className={`${FIELD} ml-1 w-16 shrink-0 px-1.5 tabular-nums`}
    />
  );
}

interface Props {
  find: string;
  onFind: (text: string) => void;
  finding: Finding;
  /** More of the output is still to be read, so the count can grow. */
  isLoading: boolean;
}

export function FindBar({ find, onFind, finding, isLoading }: Props): ReactNode {
  const { matches, index, step, goToLine } = finding;
  const isNone = matches.count === 0;
  const count = isNone ? 'No matches' : `${formatCount(index + 1)} of ${formatCount(matches.count)}`;
  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (takesEnter(event)) step(event.shiftKey ? -1 : 1);
    else if (takesEscape(event)) onFind('');
  }
  return (
    <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-2 pl-2.5">
      <div className="relative min-w-0 flex-1">
        <Search className="pointer-events-none absolute top-1.25 left-1.5 text-muted" />
        <input
          ref={takeWantedFocus}
          data-find
          aria-label="Find in the output"
          placeholder="Find"
          enterKeyHint="search"
          spellCheck={false}
          autoComplete="off"
          autoCapitalize="off"
          maxLength={MAX_SEARCH_LENGTH}
          value={find}
          onChange={({ target }) => onFind(target.value)}
          onKeyDown={onKeyDown}
          className={`${FIELD} block w-full pr-1.5 pl-6`}
        />
      </div>
      <span aria-live="polite" className="shrink-0 px-1 text-small text-muted tabular-nums not-empty:pl-1.5">
        {find !== '' && (isLoading ? 'Finding…' : count)}
      </span>
      <IconButton
        small
        icon={ChevronUp}
        label="Previous match"
        isDisabled={isNone}
        onPress={() => step(-1)}
      />
      <IconButton small icon={ChevronDown} label="Next match" isDisabled={isNone} onPress={() => step(1)} />
      <LineField onEnter={goToLine} />
    </div>
  );
}
