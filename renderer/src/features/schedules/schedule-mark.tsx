import { RESULT_WORDS } from '@lull/core/internal/contract';
import type { Schedule, ScheduleHealth } from '@lull/core/internal/contract';
import {
  AlarmClock,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  OctagonAlert,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { RESULT_LOOKS } from '../jobs/state-mark.tsx';
import { findSkip } from './run-results.ts';
import { SCHEDULE_STATE_WORDS } from './wording.ts';

export const HEALTH_LOOKS: Record<ScheduleHealth, LabelledLook> = {
  active: { icon: CircleDot, tone: 'success', label: SCHEDULE_STATE_WORDS.active },
  paused: { icon: CirclePause, tone: 'muted', label: SCHEDULE_STATE_WORDS.paused },
  broken: { icon: OctagonAlert, tone: 'danger', label: SCHEDULE_STATE_WORDS.broken },
  failing: { icon: OctagonAlert, tone: 'danger', label: 'Error' },
  failed: { icon: CircleX, tone: 'danger', label: 'Failed' },
  overdue: { icon: AlarmClock, tone: 'warning', label: 'Overdue' },
  warning: { icon: TriangleAlert, tone: 'warning', label: 'Warning' },
};

/** Green says that the schedule's work is being done, so it is withheld after a skip or a failure that was dismissed. */
export function ScheduleMark({
  schedule,
  inFull = false,
}: {
  schedule: Schedule;
  inFull?: boolean;
}): ReactNode {
  const { health, lastRun } = schedule;
  const look = HEALTH_LOOKS[health];
  if (health !== 'active') return <Mark {...look} />;
  if (findSkip(schedule)) return <Mark {...RESULT_LOOKS.skipped} label={RESULT_WORDS.skipped} />;
  if (lastRun?.result !== 'failed') return <Mark {...look} />;
  return (
    <Mark
      icon={CircleDashed}
      tone="muted"
      label={inFull ? `${look.label}, but its last run failed` : look.label}
    />
  );
}
