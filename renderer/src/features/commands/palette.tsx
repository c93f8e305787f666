import { MAX_SEARCH_LENGTH, plural } from '@lull/core/internal/contract';
import { Search, X } from 'lucide-react';
import { useId, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Keys } from '../../ui/keys.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { useMatches } from './use-matches.ts';
import type { Match } from './use-matches.ts';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const reveal = (option: HTMLElement | null): void => option?.scrollIntoView({ block: 'nearest' });

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const listId = useId();
  const [typed, setTyped] = useState('');
  const [activeKey, setActiveKey] = useState<string>();
  const { matches, searching, error } = useMatches(typed);
  const active = Math.max(
    0,
    matches.findIndex(({ key }) => key === activeKey),
  );
  const hasMatches = matches.length > 0;

  function choose({ run }: Match): void {
    onClose();
    run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    const match = matches.at((active + (step ?? 0)) % matches.length);
    if (!match || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setActiveKey(match.key);
    else choose(match);
  }

  return (
    <Dialog untitled width="wide" title="Command palette" onClose={onClose}>
      <div className="flex shrink-0 items-center gap-2 border-b px-3.5">
        <Search className="text-muted" />
        <input
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- a dialog must move the focus into itself
          autoFocus
          role="combobox"
          aria-label="Command, name or id"
          aria-autocomplete="list"
          aria-expanded={hasMatches}
          aria-controls={listId}
          aria-activedescendant={hasMatches ? `${listId}-${active}` : undefined}
          placeholder="Type a command, a name or an id"
          spellCheck={false}
          autoComplete="off"
          maxLength={MAX_SEARCH_LENGTH}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            setActiveKey(undefined);
          }}
          onKeyDown={onKeyDown}
          className="h-11 min-w-0 flex-1 text-title outline-none"
        />
        <span className="contents phone:hidden">
          <Keys keys="Esc" />
        </span>
        <IconButton icon={X} label="Close" className="-mr-1.5 not-phone:hidden" onPress={onClose} />
      </div>
      <div
        id={listId}
        role="listbox"
        tabIndex={-1}
        aria-label="Matches"
        hidden={!hasMatches}
        // The focus must stay in the field, which handles the keys.
        onMouseDown={(event) => event.preventDefault()}
        className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5"
      >
        {matches.map((match, index) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the field handles the keys
          <div
            key={match.key}
            ref={index === active ? reveal : undefined}
            id={`${listId}-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActiveKey(match.key)}
            onClick={() => choose(match)}
            className="flex h-8 cursor-default items-center gap-2 rounded-md px-2 select-none aria-selected:bg-selected pointer-coarse:h-10"
          >
            <match.icon className="text-muted" />
            <span className="mr-auto truncate">{match.title}</span>{' '}
            {match.note && <span className="shrink-0 text-small text-muted">{match.note}</span>}
            {match.keys && (
              <span className="contents phone:hidden">
                <Keys keys={match.keys} />
              </span>
            )}
          </div>
        ))}
      </div>
      {error ? (
        <ErrorNote error={error} className="m-1.5" />
      ) : (
        <output className={hasMatches ? 'sr-only' : 'px-4 py-6 text-center wrap-anywhere text-muted'}>
          {searching
            ? 'Searching…'
            : hasMatches
              ? plural(matches.length, 'match', 'matches')
              : `Nothing matches “${typed.trim()}”. Try part of a name, or a job’s number.`}
        </output>
      )}
    </Dialog>
  );
}
