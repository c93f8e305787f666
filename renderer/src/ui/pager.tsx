import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';

export interface Paging {
  /** The cursor of the current page. */
  cursor: number | undefined;
  /** The cursors of the pages visited so far, ending with the current one. */
  trail: number[];
  setTrail: (trail: number[]) => void;
}

/** Only one page is shown, so a push refetches one page however far back the user has gone. */
export function usePaging(): Paging {
  const [trail, setTrail] = useState<number[]>([]);
  return { cursor: trail.at(-1), trail, setTrail };
}

interface Props {
  label: string;
  paging: Paging;
  next: number | null;
}

export function Pager({ label, paging: { cursor, trail, setTrail }, next }: Props): ReactNode {
  if (trail.length === 0 && next === null) return null;
  return (
    <nav aria-label={label} className="flex shrink-0 items-center justify-end gap-2 px-4 py-2">
      <span className="text-small text-muted tabular-nums">Page {trail.length + 1}</span>
      <Button
        small
        icon={ChevronLeft}
        isDisabled={trail.length === 0}
        onPress={() => setTrail(trail.slice(0, -1))}
      >
        Previous
      </Button>
      <Button
        small
        isDisabled={next === null}
        onPress={() => next !== null && next !== cursor && setTrail([...trail, next])}
      >
        Next
        <ChevronRight />
      </Button>
    </nav>
  );
}
