import { LIMITS, toIso } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import type { AddressField } from '../../navigation/address-field.ts';
import { formatIds, parseIds } from '../../navigation/selection-field.ts';
import type { Row } from './listing.ts';

/** Every job that matched the filter when it was selected, but for those in `except`. */
interface AllBut {
  upToId: number;
  /** In a list of ended jobs, which an older job joins by ending. By the engine's clock. */
  endedBy?: number | undefined;
  except: ReadonlySet<number>;
}

export type Selection = { ids: ReadonlySet<number> } | AllBut;

export const NOTHING: Selection = { ids: new Set() };

export function isEmpty(selection: Selection): boolean {
  return 'ids' in selection && selection.ids.size === 0;
}

const endOf = ({ job }: Row): number => (job.finishedAt ? Date.parse(job.finishedAt) : 0);

const isCovered = ({ upToId, endedBy = Infinity }: AllBut, row: Row): boolean =>
  row.status === 'matches' && row.job.id <= upToId && endOf(row) <= endedBy;

export function isSelected(selection: Selection, row: Row): boolean {
  const { id } = row.job;
  return 'ids' in selection ? selection.ids.has(id) : isCovered(selection, row) && !selection.except.has(id);
}

/** Give `countedAt`, the time of the count that the user sees, for a list of ended jobs. */
export function selectAll(rows: Row[], countedAt?: number): Selection {
  if (!rows[0]) return NOTHING;
  const endedBy = countedAt && rows.reduce((latest, row) => Math.max(latest, endOf(row)), countedAt);
  return { upToId: rows[0].job.id, endedBy, except: new Set() };
}

function flip(ids: ReadonlySet<number>, id: number): ReadonlySet<number> {
  const flipped = new Set(ids);
  if (!flipped.delete(id) && flipped.size < LIMITS.selectedIds) flipped.add(id);
  return flipped;
}

/** "All that match" cannot take in a row that it does not cover, such as one that no longer matches. */
export function toggle(selection: Selection, rows: Row[], id: number): Selection {
  if ('ids' in selection) return { ids: flip(selection.ids, id) };
  const row = rows.find(({ job }) => job.id === id);
  return row && isCovered(selection, row) ? { ...selection, except: flip(selection.except, id) } : selection;
}

/** The rows from one job to another, both included, in either order. */
export function selectRange(rows: Row[], fromId: number, toId: number): Selection {
  const [low, high] = [Math.min(fromId, toId), Math.max(fromId, toId)];
  const ids = rows.map(({ job }) => job.id).filter((id) => id >= low && id <= high);
  return { ids: new Set(ids.slice(0, LIMITS.selectedIds)) };
}

/** The selected jobs as the engine counts them and acts on them, whether or not their rows are loaded. */
export function toFilter(selection: Selection, listed: JobFilter): JobFilter {
  if ('ids' in selection) return { ids: [...selection.ids] };
  const { upToId, endedBy, except } = selection;
  return {
    ...listed,
    upToId,
    ...(endedBy !== undefined && { endedBy: toIso(endedBy) }),
    ...(except.size > 0 && { exceptIds: [...except] }),
  };
}

/** A text that cannot be read whole selects nothing, since a lost exception would select too much. */
function parseSelection(text = ''): Selection {
  const [, upToId, endedBy, except] = /^to([1-9]\d{0,14})(?:_by(\d{1,14}))?(?:_not(.+))?$/.exec(text) ?? [];
  if (upToId === undefined) return { ids: parseIds(text) ?? new Set() };
  const ids = except === undefined ? new Set<number>() : parseIds(except);
  return ids
    ? { upToId: Number(upToId), endedBy: endedBy ? Number(endedBy) : undefined, except: ids }
    : NOTHING;
}

function formatSelection(selection: Selection): string | undefined {
  if ('ids' in selection) return formatIds(selection.ids) || undefined;
  const { upToId, endedBy, except } = selection;
  return `to${upToId}${endedBy ? `_by${endedBy}` : ''}${except.size > 0 ? `_not${formatIds(except)}` : ''}`;
}

/** Such as `3-7.9`, or `to300_not150` for all up to job 300 but one. */
export const SELECTION_FIELD: AddressField<Selection> = {
  name: 'selected',
  parse: parseSelection,
  format: formatSelection,
};
