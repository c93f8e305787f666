import type { TimelineLane } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';

const TONES = { danger: 'text-danger', warning: 'text-warning', plain: 'text-muted' };

interface Props {
  label: string;
  name: string;
  subtitle: string;
  dimmed?: boolean;
  note: TimelineLane['note'];
  totals: string;
  /** Set when there are few lanes, so each can be taller. */
  tall: boolean;
  onOpen: () => void;
  children: ReactNode;
}

/** Name, marks and note side by side, or in a narrow window the text above the marks. */
export function LaneFrame({
  label,
  name,
  subtitle,
  dimmed,
  note,
  totals,
  tall,
  onOpen,
  children,
}: Props): ReactNode {
  return (
    <li
      aria-label={label}
      className="relative grid grid-cols-[minmax(0,1fr)_auto] items-center hover:bg-ink/3 @2xl:grid-cols-[var(--before)_minmax(0,1fr)_var(--after)]"
    >
      <button
        type="button"
        title={`${name}: ${subtitle}`}
        onClick={onOpen}
        className="group min-w-0 rounded px-4 pt-1.5 text-left -outline-offset-2 @2xl:pt-0"
      >
        <span
          className={`block truncate font-medium decoration-edge underline-offset-3 group-hover:underline ${dimmed ? 'text-muted' : ''}`}
        >
          {name}
        </span>
        <span className="block truncate text-small text-muted @max-2xl:hidden">{subtitle}</span>
      </button>
      <div
        className={`@max-2xl:order-last @max-2xl:col-span-2 @max-2xl:mx-4 @max-2xl:h-8 ${tall ? 'h-20' : 'h-12'}`}
      >
        {children}
      </div>
      <p
        title={note ? `${note.text}\n${totals}` : totals}
        className={`line-clamp-2 max-w-48 pr-4 pl-3 text-right text-small tabular-nums @max-2xl:pt-1.5 ${TONES[note?.tone ?? 'plain']}`}
      >
        <span className="rounded-xs @max-2xl:bg-surface">{note?.text}</span>
      </p>
    </li>
  );
}
