import { useEffect, useState } from 'react';
import type { PointerEvent } from 'react';

export interface FrozenRows<Row> {
  /** A row that has left the list keeps its position, with the data it had when the pointer entered. */
  rows: Row[];
  hasLeft: (row: Row) => boolean;
  /** For the element around the rows. */
  containerProps: { onPointerMove: (event: PointerEvent<HTMLElement>) => void; onPointerLeave: () => void };
}

/** Keeps rows up to date but freezes their order while the pointer is over them. */
export function useFrozenRows<Row extends { id: number }>(latest: Row[]): FrozenRows<Row> {
  const [frozen, setFrozen] = useState<{ rows: Row[]; within: HTMLElement } | null>(null);
  useEffect(() => {
    if (!frozen) return undefined;
    // No pointerleave event is sent when the pointer was last on a menu or dialog that has since closed.
    const release = ({ target }: Event): void => {
      if (!(target instanceof Node && frozen.within.contains(target))) setFrozen(null);
    };
    const listening = new AbortController();
    document.addEventListener('pointerover', release, { signal: listening.signal });
    document.addEventListener('keydown', release, { signal: listening.signal });
    return () => listening.abort();
  }, [frozen]);

  const byId = new Map(latest.map((row) => [row.id, row]));
  return {
    rows: frozen?.rows.map((row) => byId.get(row.id) ?? row) ?? latest,
    hasLeft: ({ id }) => !byId.has(id),
    containerProps: {
      onPointerMove({ currentTarget: within, target }) {
        if (!frozen && within.contains(target as Node)) setFrozen({ rows: latest, within });
      },
      onPointerLeave: () => setFrozen(null),
    },
  };
}
