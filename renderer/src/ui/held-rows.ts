import { useEffect, useState } from 'react';
import type { PointerEvent } from 'react';

interface HeldRows<Row> {
  /** A row that has left the list keeps its place, as it was when the pointer came. */
  rows: Row[];
  hasLeft: (row: Row) => boolean;
  /** For the element around the rows. */
  holder: { onPointerMove: (event: PointerEvent<HTMLElement>) => void; onPointerLeave: () => void };
}

/** Keeps rows up to date but in their places for as long as the pointer is over them. */
export function useHeldRows<Row extends { id: number }>(latest: Row[]): HeldRows<Row> {
  const [held, setHeld] = useState<{ rows: Row[]; within: HTMLElement } | null>(null);
  useEffect(() => {
    if (!held) return undefined;
    // No leave is sent when the pointer was last on a menu or dialog that has since closed.
    const release = ({ target }: Event): void => {
      if (!(target instanceof Node && held.within.contains(target))) setHeld(null);
    };
    const listening = new AbortController();
    document.addEventListener('pointerover', release, { signal: listening.signal });
    document.addEventListener('keydown', release, { signal: listening.signal });
    return () => listening.abort();
  }, [held]);

  const byId = new Map(latest.map((row) => [row.id, row]));
  return {
    rows: held?.rows.map((row) => byId.get(row.id) ?? row) ?? latest,
    hasLeft: ({ id }) => !byId.has(id),
    holder: {
      onPointerMove({ currentTarget: within, target }) {
        if (!held && within.contains(target as Node)) setHeld({ rows: latest, within });
      },
      onPointerLeave: () => setHeld(null),
    },
  };
}
