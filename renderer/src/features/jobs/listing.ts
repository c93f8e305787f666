import type { Job, Page } from '@lull/core/internal/contract';

export interface Row {
  job: Job;
  /**
   * `left`: the job no longer matches the filter. `unknown`: the same, and its new state has not been
   * fetched.
   */
  status: 'matches' | 'left' | 'unknown';
}

export interface Listing {
  /** Newest first. */
  rows: Row[];
  /** Whether older matching jobs remain to be loaded. */
  more: boolean;
  /** Matching jobs that are hidden, because showing them would move rows. */
  hiddenCount: number;
}

const STRIDE = 50;
const WINDOW = 200;
const WINDOW_AT_END = 600;

const matching = (job: Job): Row => ({ job, status: 'matches' });

/** The part of a frozen list to refetch: one page around the visible rows, however far down they are. */
export function windowAround(
  { rows, more }: Listing,
  firstInView: number,
): { upToId?: number; limit: number } {
  const start = Math.max(0, Math.min(firstInView, rows.length - 1) - STRIDE);
  const nearEnd = more && start > 0 && rows.length - start < WINDOW;
  return { upToId: rows[start]?.job.id, limit: nearEnd ? WINDOW_AT_END : WINDOW };
}

export function freshListing({ items, next }: Page<Job>): Listing {
  return { rows: items.map(matching), more: next !== null, hiddenCount: 0 };
}

/** Brings the rows that a page covers up to date and adds older ones, without moving any row. */
export function mergeFrozen(before: Listing, { items, next }: Page<Job>, upToId = Infinity): Listing {
  const downToId = next === null ? 0 : (items.at(-1)?.id ?? 0);
  const oldestId = before.rows.at(-1)?.job.id ?? Infinity;
  const unplaced = new Map(items.map((job) => [job.id, job]));

  const rows = before.rows.map((row): Row => {
    const { id } = row.job;
    if (id > upToId || id < downToId) return row;
    const job = unplaced.get(id);
    unplaced.delete(id);
    return job ? matching(job) : { job: row.job, status: 'unknown' };
  });
  const older = items.filter((job) => job.id < oldestId);
  return {
    rows: [...rows, ...older.map(matching)],
    more: downToId <= oldestId ? next !== null : before.more,
    hiddenCount: unplaced.size - older.length,
  };
}
