import type { Row } from './listing.ts';

/** Jobs picked by id, or every job that matches the filter and is no newer than `upToId`. */
export type Selection = { ids: ReadonlySet<number> } | { upToId: number };

export const NOTHING: Selection = { ids: new Set() };

export function isEmpty(selection: Selection): boolean {
  return 'ids' in selection && selection.ids.size === 0;
}

export function isSelected(selection: Selection, { job, status }: Row): boolean {
  return 'ids' in selection ? selection.ids.has(job.id) : status === 'matches' && job.id <= selection.upToId;
}

export function selectAll(rows: Row[]): Selection {
  return rows[0] ? { upToId: rows[0].job.id } : NOTHING;
}

/** Deselecting one job from "all that match" selects the other loaded rows by id. */
export function toggle(selection: Selection, rows: Row[], id: number): Selection {
  const ids = new Set(rows.filter((row) => isSelected(selection, row)).map(({ job }) => job.id));
  if (!ids.delete(id)) ids.add(id);
  return { ids };
}

/** The rows from one job to another, both included, in either order. */
export function selectRange(rows: Row[], fromId: number, toId: number): Selection {
  const [low, high] = [Math.min(fromId, toId), Math.max(fromId, toId)];
  return { ids: new Set(rows.map(({ job }) => job.id).filter((id) => id >= low && id <= high)) };
}
