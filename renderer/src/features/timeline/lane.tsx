import { describeTimingInZone } from '@lull/core/internal/contract';
import type { TimelineLane } from '@lull/core/internal/contract';
import { memo } from 'react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { SCHEDULE_STATE_WORDS } from '../schedules/wording.ts';
import type { Geometry } from './geometry.ts';
import { LaneFrame } from './lane-frame.tsx';
import { LaneMarks } from './lane-marks.tsx';
import { describeTotals, plainNote } from './lane-words.ts';

interface Props {
  lane: TimelineLane;
  geometry: Geometry;
  now: number;
  tall: boolean;
}

export const Lane = memo(function Lane({ lane, geometry, now, tall }: Props): ReactNode {
  const { schedule, state } = lane;
  const timing = describeTimingInZone(lane);
  const subtitle = state === 'active' ? timing : `${SCHEDULE_STATE_WORDS[state]} · ${timing}`;
  return (
    <LaneFrame
      label={schedule}
      name={schedule}
      subtitle={subtitle}
      dimmed={state !== 'active'}
      note={lane.note ?? plainNote(lane, now)}
      totals={describeTotals(lane)}
      tall={tall}
      onOpen={() => goTo('Schedules', { schedule })}
    >
      <LaneMarks lane={lane} geometry={geometry} now={now} />
    </LaneFrame>
  );
});
