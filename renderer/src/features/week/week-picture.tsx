import {
  describeShortHistory,
  describeUsualDay,
  describeWeek,
  describeWeekBasis,
  formatTimeOfDay,
  MACHINE_STATE_WORDS,
  MACHINE_STATES,
  WEEKDAYS,
  zoneNote,
} from '@lull/core/internal/contract';
import type { MachineState, Week, WeekHour } from '@lull/core/internal/contract';
import { Fragment } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Facts } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';

/** Each differs without colour. Asleep is hatched as on the timeline. */
const LOOKS: Record<MachineState | 'unrecorded', string> = {
  'in-use': 'bg-night',
  idle: 'bg-success-mark/30 bg-[radial-gradient(var(--color-success)_1.2px,transparent_1.6px)] bg-size-[6px_6px] bg-center',
  running: 'bg-edge',
  asleep:
    'bg-night/10 bg-[repeating-linear-gradient(135deg,color-mix(in_srgb,var(--color-night)_45%,transparent)_0_1px,transparent_1px_5px)]',
  off: 'border border-edge',
  unrecorded: 'border-b border-dotted border-edge',
};

const AXIS_HOURS = [0, 3, 6, 9, 12, 15, 18, 21];

function describeHour(day: string, hour: number, { minutes }: WeekHour): string {
  const total = MACHINE_STATES.reduce((sum, state) => sum + minutes[state], 0);
  const shares = MACHINE_STATES.filter((state) => minutes[state] > 0)
    .toSorted((a, b) => minutes[b] - minutes[a])
    .map((state) => `${MACHINE_STATE_WORDS[state]}: ${Math.round((100 * minutes[state]) / total)}%`);
  const lines = total > 0 ? shares : [MACHINE_STATE_WORDS.unrecorded];
  return [`${day} ${formatTimeOfDay(hour * 60)}`, ...lines].join('\n');
}

function Grid({ days }: { days: WeekHour[][] }): ReactNode {
  return (
    <div className="grid grid-cols-[2rem_minmax(0,1fr)] items-center gap-y-0.5 text-small text-muted">
      <div aria-hidden className="col-start-2 grid grid-cols-8 tabular-nums">
        {AXIS_HOURS.map((hour) => (
          <span key={hour}>
            {formatTimeOfDay(hour * 60).slice(0, 2)}
            <span className="hidden @md:inline">:00</span>
          </span>
        ))}
      </div>
      {WEEKDAYS.map((day, index) => (
        <Fragment key={day}>
          <span aria-hidden>{day.slice(0, 3)}</span>
          <div
            role="img"
            aria-label={`${day}: ${describeUsualDay(days[index] ?? [])}`}
            className="grid grid-cols-24 gap-px @md:gap-0.5"
          >
            {days[index]?.map((cell, hour) => (
              <span
                key={hour}
                title={describeHour(day, hour, cell)}
                className={`h-4.5 rounded-xs ${LOOKS[cell.usual ?? 'unrecorded']}`}
              />
            ))}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function UsualWeek({ week, days }: { week: Week; days: WeekHour[][] }): ReactNode {
  const shown = new Set(days.flat().map(({ usual }) => usual ?? 'unrecorded'));
  const isOtherZone = zoneNote(week.zone) !== '';
  return (
    <div className="@container flex max-w-190 flex-col gap-2">
      <p>
        {describeWeek(week)}
        {isOtherZone && ` Times are in ${week.zone}.`}
      </p>
      <Grid days={days} />
      <ul aria-label="Legend" className="flex flex-wrap gap-x-3.5 gap-y-1 text-small text-muted">
        {[...MACHINE_STATES, 'unrecorded' as const]
          .filter((state) => shown.has(state))
          .map((state) => (
            <li key={state} className="flex items-center gap-1.5">
              <span className={`h-3.5 w-4.5 rounded-xs ${LOOKS[state]}`} />
              {state === 'off' ? 'Off, or Lull not running' : MACHINE_STATE_WORDS[state]}
            </li>
          ))}
      </ul>
      <p className="text-small text-muted">{describeWeekBasis(week.history)}</p>
      <Disclosure label="As text">
        <Facts
          facts={Object.fromEntries(WEEKDAYS.map((day, index) => [day, describeUsualDay(days[index] ?? [])]))}
        />
      </Disclosure>
    </div>
  );
}

export function WeekPicture(): ReactNode {
  return (
    <Loaded query={useRead('week.get', {})}>
      {(week) =>
        week.days ? (
          <UsualWeek week={week} days={week.days} />
        ) : (
          <p className="text-muted">
            There is too little history to show when this machine is usually off, asleep, in use and idle.{' '}
            {describeShortHistory(week.history)}
          </p>
        )
      }
    </Loaded>
  );
}
