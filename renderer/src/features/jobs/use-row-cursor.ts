import { useState } from 'react';
import type { KeyboardEvent, MouseEvent } from 'react';
import { inspect, useInspected } from '../../navigation/inspected.ts';
import type { Row } from './listing.ts';
import { isEmpty, NOTHING, selectRange, toggle } from './selection.ts';
import type { Selection } from './selection.ts';

const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 15,
  PageUp: -15,
  End: Infinity,
  Home: -Infinity,
};

interface Options {
  rows: Row[];
  selection: Selection;
  onSelect: (selection: Selection) => void;
  onSelectAll: () => void;
  scrollTo: (index: number) => void;
}

interface RowCursor {
  /** The row that the keyboard acts on. */
  index: number;
  onKeyDown: (event: KeyboardEvent) => void;
  onRowClick: (event: MouseEvent, id: number, onCheckbox: boolean) => void;
}

/** How the pointer and the keyboard move through the job list, select in it and open its jobs. */
export function useRowCursor({ rows, selection, onSelect, onSelectAll, scrollTo }: Options): RowCursor {
  const inspected = useInspected();
  const [cursor, setCursor] = useState(inspected === null ? null : { id: inspected, anchorId: inspected });
  const index = Math.max(
    0,
    rows.findIndex(({ job }) => job.id === cursor?.id),
  );

  function moveTo(id: number, extend: boolean): void {
    const anchorId = extend ? (cursor?.anchorId ?? rows[index]?.job.id ?? id) : id;
    setCursor({ id, anchorId });
    if (extend) onSelect(selectRange(rows, anchorId, id));
  }

  function onRowClick(event: MouseEvent, id: number, onCheckbox: boolean): void {
    moveTo(id, event.shiftKey);
    if (event.shiftKey) return;
    if (onCheckbox || event.metaKey || event.ctrlKey) onSelect(toggle(selection, rows, id));
    else inspect(id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    const target = Math.min(rows.length - 1, Math.max(0, index + (move ?? 0)));
    const id = rows[target]?.job.id;
    const onHeader = event.target !== event.currentTarget;
    if (id === undefined || (onHeader && event.key === ' ')) return;

    if (move !== undefined) {
      moveTo(id, event.shiftKey);
      scrollTo(target);
      if (inspected !== null && !event.shiftKey) inspect(id, {}, 'replace');
    } else if (event.key === ' ') {
      moveTo(id, false);
      onSelect(toggle(selection, rows, id));
    } else if (event.key === 'Enter') inspect(id);
    else if (event.key === 'a' && (event.metaKey || event.ctrlKey)) onSelectAll();
    else if (event.key === 'Escape' && !isEmpty(selection)) onSelect(NOTHING);
    else return;
    event.preventDefault();
  }

  return { index, onKeyDown, onRowClick };
}
