import { describeSlowdown, scheduleHealthName } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Link } from '../../ui/link.tsx';

/** A smaller slowdown is left to the list of schedules. */
const NOTABLE_RATIO = 1.5;

const health = scheduleHealthName.exclude(['paused', 'broken']).options;

export function MostSlowed(): ReactNode {
  const [schedule] = useRead('schedules.list', { health, sort: 'slowdown', limit: 1 }).data?.items ?? [];
  if (!schedule?.slowdown || schedule.slowdown.ratio < NOTABLE_RATIO) return null;
  const { name, slowdown } = schedule;
  return (
    <p className="wrap-anywhere text-muted">
      <Link onPress={() => goTo('Schedules', { schedule: name })}>{name}</Link> takes{' '}
      {describeSlowdown(slowdown)}.
    </p>
  );
}
