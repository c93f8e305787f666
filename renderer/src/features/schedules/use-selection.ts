import type { ScheduleMatches } from '@lull/core/internal/contract';
import { useState } from 'react';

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

const NONE: ReadonlySet<number> = new Set();

/** It holds ids, so it follows a rename, and never takes in a schedule that was added later. A new `filterKey` clears it. */
export function useScheduleSelection(matches: Match[], filterKey: string): ScheduleSelection {
  const [state, setState] = useState({ filterKey, ids: NONE });
  if (state.filterKey !== filterKey) setState({ filterKey, ids: NONE });
  const only = (ids: Iterable<number>): void => setState({ filterKey, ids: new Set(ids) });
  return {
    picked: matches.filter(({ id }) => state.ids.has(id)),
    matching: matches.length,
    has: (id) => state.ids.has(id),
    set: (ids, isSelected) =>
      only(isSelected ? [...state.ids, ...ids] : [...state.ids].filter((id) => !ids.includes(id))),
    only,
    selectAll: () => only(matches.map(({ id }) => id)),
  };
}
