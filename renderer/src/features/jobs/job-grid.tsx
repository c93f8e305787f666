import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { readField } from '../../navigation/address-field.ts';
import { useInspected } from '../../navigation/inspected.ts';
import { useArrivalFocus } from '../../ui/use-arrival-focus.ts';
import { JobHeader, JobRow, ROW_HEIGHT } from './job-row.tsx';
import type { Listing } from './listing.ts';
import { belowRow, RowMenu } from './row-menu.tsx';
import type { OpenRowMenu } from './row-menu.tsx';
import { isEmpty, isSelected, NOTHING } from './selection.ts';
import type { Selection } from './selection.ts';
import { STATE_FIELD } from './state-filter.tsx';
import type { View } from './use-listing.ts';
import { useRowCursor } from './use-row-cursor.ts';

/** The view is reported in steps of this many rows, since each report fetches a page. */
const VIEW_STEP = 20;

/** A Mac's keyboard has no key for a menu. */
const opensMenu = ({ key, shiftKey }: KeyboardEvent): boolean =>
  key === 'ContextMenu' || key === '.' || (key === 'F10' && shiftKey);

interface Props {
  listing: Listing;
  /** The list scrolls to its top when this changes. */
  resetKey: string;
  selection: Selection;
  onSelect: (selection: Selection) => void;
  onSelectAll: () => void;
  onView: (view: View) => void;
}

export function JobGrid({
  listing: { rows, more },
  resetKey,
  selection,
  onSelect,
  onSelectAll,
  onView,
}: Props): ReactNode {
  const grid = useRef<HTMLDivElement>(null);
  const [pointedAt, setPointedAt] = useState(false);
  const [scrolled, setScrolled] = useState(false);
  const [menu, setMenu] = useState<OpenRowMenu | null>(null);
  const inspected = useInspected();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => grid.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  const cursor = useRowCursor({
    rows,
    selection,
    onSelect,
    onSelectAll,
    scrollTo: (index) => virtualizer.scrollToIndex(index),
  });

  const items = virtualizer.getVirtualItems();
  const selecting = !isEmpty(selection);
  const frozen = pointedAt || scrolled || selecting || menu !== null;
  const first = Math.floor((items[0]?.index ?? 0) / VIEW_STEP) * VIEW_STEP;
  const last = Math.ceil(((items.at(-1)?.index ?? 0) + 1) / VIEW_STEP) * VIEW_STEP;
  useEffect(() => onView({ frozen, first, last }), [onView, frozen, first, last]);
  useEffect(() => {
    grid.current?.scrollTo({ top: 0 });
  }, [resetKey]);
  // An address can name a job that is far down the list.
  const showCursor = useEffectEvent(() => cursor.index > 0 && virtualizer.scrollToIndex(cursor.index));
  useEffect(() => void showCursor(), []);
  const [opensOnFailed] = useState(() => readField(STATE_FIELD) === 'failed');
  useArrivalFocus(opensOnFailed, () => grid.current?.focus());
  useEffect(() => {
    const element = grid.current;
    // Clearing the selection unmounts the bulk buttons, which would leave nothing focused.
    return () => {
      if (selecting && document.activeElement === document.body) element?.focus();
    };
  }, [selecting]);

  function onKeyDown(event: KeyboardEvent): void {
    const job = rows[cursor.index]?.job;
    if (!job || !opensMenu(event)) return cursor.onKeyDown(event);
    event.preventDefault();
    const row = document.getElementById(`job-${job.id}`);
    if (!row) return virtualizer.scrollToIndex(cursor.index);
    row.scrollIntoView({ block: 'nearest' });
    setMenu({ job, at: belowRow(row) });
  }

  return (
    <>
      <div
        ref={grid}
        role="grid"
        tabIndex={0}
        aria-label="Jobs"
        aria-multiselectable
        aria-rowcount={more ? -1 : rows.length + 1}
        aria-activedescendant={
          items.some(({ index }) => index === cursor.index) ? `job-${rows[cursor.index]?.job.id}` : undefined
        }
        onKeyDown={onKeyDown}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}
        className="group min-h-0 flex-1 overflow-y-auto outline-none select-none"
      >
        <div role="presentation" style={{ height: (rows.length + 1) * ROW_HEIGHT }}>
          <JobHeader
            selected={!selecting ? 'none' : 'ids' in selection || selection.except.size > 0 ? 'some' : 'all'}
            onToggle={() => (selecting ? onSelect(NOTHING) : onSelectAll())}
          />
          <div
            role="rowgroup"
            onPointerMove={() => setPointedAt(true)}
            onPointerLeave={() => setPointedAt(false)}
            style={{ height: rows.length * ROW_HEIGHT }}
            className="relative"
          >
            {items.map(({ index }) => {
              const row = rows[index];
              return (
                row && (
                  <JobRow
                    key={row.job.id}
                    row={row}
                    index={index}
                    selected={isSelected(selection, row)}
                    inspected={row.job.id === inspected || row.job.id === menu?.job.id}
                    atCursor={index === cursor.index}
                    onClick={cursor.onRowClick}
                    onMenu={setMenu}
                  />
                )
              );
            })}
          </div>
        </div>
      </div>
      {menu && <RowMenu key={menu.job.id} {...menu} onClose={() => setMenu(null)} />}
    </>
  );
}
