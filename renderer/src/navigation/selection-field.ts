import { LIMITS } from '@lull/core/internal/contract';
import { useEffect, useMemo, useState } from 'react';
import { useAddressField } from './address-field.ts';
import type { AddressField } from './address-field.ts';

/** Such as `3-7.9`. An address would escape a comma. */
export function formatIds(ids: ReadonlySet<number>): string {
  const firsts = [...ids].filter((id) => !ids.has(id - 1)).toSorted((a, b) => a - b);
  const ranges = firsts.map((first) => {
    let last = first;
    while (ids.has(last + 1)) last += 1;
    return last === first ? `${first}` : `${first}-${last}`;
  });
  return ranges.join('.');
}

/** Null for a text that is malformed, or names too many. */
export function parseIds(text: string): Set<number> | null {
  const ids = new Set<number>();
  let named = 0;
  for (const range of text.split('.')) {
    const [, first, last = first] = /^([1-9]\d{0,14})(?:-([1-9]\d{0,14}))?$/.exec(range) ?? [];
    const count = Number(last) - Number(first) + 1;
    if (!(count > 0) || (named += count) > LIMITS.selectedIds) return null;
    for (let id = Number(first); id <= Number(last); id += 1) ids.add(id);
  }
  return ids;
}

/** A list's selection in the address. It is cleared when `listKey` changes: under another filter it would mean other rows. */
export function useSelectionField<Selection>(
  field: AddressField<Selection>,
  listKey: string,
): [Selection, (selection: Selection) => void] {
  const [selection, select] = useAddressField(field);
  const nothing = useMemo(() => field.parse(undefined), [field]);
  const [madeIn, setMadeIn] = useState(listKey);
  useEffect(() => {
    if (madeIn === listKey) return;
    select(nothing);
    // oxlint-disable-next-line react/set-state-in-effect -- it must follow the change of the address
    setMadeIn(listKey);
  }, [madeIn, listKey, select, nothing]);
  return [madeIn === listKey ? selection : nothing, select];
}
