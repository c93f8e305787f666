import { useRef } from 'react';
import type { KeyboardEvent } from 'react';
import type { ScheduleSelection } from './use-selection.ts';

interface RowKeys {
  /** Toggles a row. With Shift, the rows back to the last one toggled follow it. */
  onTick: (id: number, isRange: boolean) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

export function focusRow(row: Element | null | undefined): void {
  row?.querySelector<HTMLElement>('th button')?.focus();
}

/** `ids` are those of the table's rows, in their order. */
export function useRowKeys(ids: number[], selection: ScheduleSelection): RowKeys {
  const anchor = useRef<number>(undefined);

  function onTick(id: number, isRange: boolean): void {
    const index = ids.indexOf(id);
    const from = isRange && anchor.current !== undefined ? ids.indexOf(anchor.current) : -1;
    const range = from < 0 ? [id] : ids.slice(Math.min(from, index), Math.max(from, index) + 1);
    selection.set(range, !selection.has(id));
    anchor.current = id;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { target, currentTarget, key, shiftKey, ctrlKey, metaKey } = event;
    // React also passes on the keys of a row's menu, which is elsewhere in the document.
    if (!(target instanceof Element) || !currentTarget.contains(target) || event.defaultPrevented) return;
    const rows = [...currentTarget.querySelectorAll('tbody tr')];
    const index = rows.findIndex((row) => row.contains(target));
    const moves: Record<string, number> = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      Home: 0,
      End: rows.length - 1,
    };
    const [id, to] = [ids[index], moves[key]];
    if (to !== undefined) {
      focusRow(rows[to]);
      const passed = ids.slice(Math.max(0, Math.min(index, to)), Math.max(index, to) + 1);
      if (shiftKey) selection.set(passed, true);
    } else if (key === ' ' && id !== undefined && target.matches('th button')) onTick(id, shiftKey);
    else if (key.toLowerCase() === 'a' && (ctrlKey || metaKey)) selection.selectAll();
    else if (key === 'Escape' && selection.picked.length > 0) selection.only([]);
    else return;
    event.preventDefault();
  }

  return { onTick, onKeyDown };
}
