import { formatCount, plural } from '@lull/core/internal/contract';
import type { TimelineLane } from '@lull/core/internal/contract';
import { memo } from 'react';
import type { ReactNode } from 'react';
import { SCHEDULE_STATE_WORDS } from '../schedules/wording.ts';
import { goTo } from '../shell/place.ts';
import type { Geometry } from './geometry.ts';
import { LaneMarks } from './lane-marks.tsx';

const TONES = { danger: 'text-danger', warning: 'text-warning', plain: 'text-muted' };

interface Props {
  lane: TimelineLane;
  geometry: Geometry;
  now: number;
  /** One of few, which share the room. */
  tall: boolean;
}

/** Name, marks and note side by side, or in a narrow window the words above the marks. */
export const Lane = memo(function Lane({ lane, geometry, now, tall }: Props): ReactNode {
  const { schedule, state, timing, note, ran, failed, missed } = lane;
  const totals = `${plural(ran, 'run')}, ${formatCount(failed)} failed, ${formatCount(missed)} missed`;
  const subtitle = state === 'active' ? timing : `${SCHEDULE_STATE_WORDS[state]} · ${timing}`;
  return (
    <li
      aria-label={schedule}
      className="relative grid grid-cols-[minmax(0,1fr)_auto] items-center hover:bg-ink/3 @2xl:grid-cols-[var(--before)_minmax(0,1fr)_var(--after)]"
    >
      <button
        type="button"
        title={`${schedule}: ${subtitle}`}
        onClick={() => goTo('Schedules', { schedule })}
        className="group min-w-0 rounded px-4 pt-1.5 text-left -outline-offset-2 @2xl:pt-0"
      >
        <span
          className={`block truncate font-medium decoration-edge underline-offset-3 group-hover:underline ${state === 'active' ? '' : 'text-muted'}`}
        >
          {schedule}
        </span>
        <span className="block truncate text-small text-muted @max-2xl:hidden">{subtitle}</span>
      </button>
      <div
        className={`@max-2xl:order-last @max-2xl:col-span-2 @max-2xl:mx-4 @max-2xl:h-8 ${tall ? 'h-20' : 'h-12'}`}
      >
        <LaneMarks lane={lane} geometry={geometry} now={now} />
      </div>
      <p
        title={note ? `${note.text}\n${totals}` : totals}
        className={`line-clamp-2 max-w-48 pr-4 pl-3 text-right text-small tabular-nums @max-2xl:pt-1.5 ${TONES[note?.tone ?? 'plain']}`}
      >
        {note?.text ?? (ran > 0 && plural(ran, 'run'))}
      </p>
    </li>
  );
});
