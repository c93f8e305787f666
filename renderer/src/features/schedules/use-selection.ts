import type { ScheduleMatches } from '@lull/core/internal/contract';
import type { AddressField } from '../../navigation/address-field.ts';
import { formatIds, parseIds, useSelectionField } from '../../navigation/selection-field.ts';

export type Match = ScheduleMatches['items'][number];

export interface ScheduleSelection {
  /** Those that were picked and still match, on any page. */
  picked: Match[];
  matching: number;
  has: (id: number) => boolean;
  /** Selects or deselects these, and leaves the others as they are. */
  set: (ids: number[], isSelected: boolean) => void;
  only: (ids: number[]) => void;
  selectAll: () => void;
}

const SELECTION_FIELD: AddressField<ReadonlySet<number>> = {
  name: 'selected',
  parse: (text = '') => parseIds(text) ?? new Set(),
  format: (ids) => formatIds(ids) || undefined,
};

/** It holds ids, so it follows a rename, and never takes in a schedule that was added later. A new `filterKey` clears it. */
export function useScheduleSelection(matches: Match[], filterKey: string): ScheduleSelection {
  const [selected, select] = useSelectionField(SELECTION_FIELD, filterKey);
  const only = (ids: Iterable<number>): void => select(new Set(ids));
  return {
    picked: matches.filter(({ id }) => selected.has(id)),
    matching: matches.length,
    has: (id) => selected.has(id),
    set: (ids, isSelected) =>
      only(isSelected ? [...selected, ...ids] : [...selected].filter((id) => !ids.includes(id))),
    only,
    selectAll: () => only(matches.map(({ id }) => id)),
  };
}
