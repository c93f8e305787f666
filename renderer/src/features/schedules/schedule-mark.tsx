import type { Schedule } from '@lull/core/internal/contract';
import { AlarmClock, CircleDot, CirclePause, OctagonAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { SCHEDULE_STATE_WORDS } from './wording.ts';

function standing({ state, overdue, lastError }: Schedule): Look & { children: string } {
  const children = SCHEDULE_STATE_WORDS[state];
  if (state === 'broken') return { icon: OctagonAlert, tone: 'danger', children };
  if (state === 'paused') return { icon: CirclePause, tone: 'muted', children };
  if (lastError) return { icon: OctagonAlert, tone: 'danger', children: 'Error' };
  if (overdue) return { icon: AlarmClock, tone: 'warning', children: 'Overdue' };
  return { icon: CircleDot, tone: 'success', children };
}

export function ScheduleMark({ schedule }: { schedule: Schedule }): ReactNode {
  return <Mark {...standing(schedule)} />;
}
