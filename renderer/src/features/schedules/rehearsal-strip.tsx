import { listCounts, plural, totalOf } from '@lull/core/internal/contract';
import type { Outcomes, Rehearsal } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';

/** Filled, striped and hollow, so that they differ without colour. */
const OUTCOMES: [keyof Outcomes, words: string, look: string][] = [
  ['onTime', 'On time', 'bg-success-mark'],
  [
    'late',
    'Late',
    'bg-[repeating-linear-gradient(135deg,var(--color-warning-mark)_0_1.5px,transparent_1.5px_3.5px)]',
  ],
  ['missed', 'Missed', 'border-[1.5px] border-danger'],
];

function describeDay({ date, onTime, late, missed }: Rehearsal['days'][number]): string {
  return `${date}: ${listCounts({ 'on time': onTime, late, missed }) || 'no run'}`;
}

/** A column for each day, split among its outcomes. */
export function RehearsalStrip({ rehearsal }: { rehearsal: Rehearsal }): ReactNode {
  const { days } = rehearsal;
  return (
    <>
      <div
        role="img"
        aria-label={days.map(describeDay).join('; ')}
        className={`flex gap-0.5 ${days.some((day) => totalOf(day) > 1) ? 'h-9' : 'h-5'}`}
      >
        {days.map((day) => (
          <div
            key={day.date}
            title={describeDay(day)}
            className="flex max-w-6 flex-1 flex-col-reverse gap-px"
          >
            {totalOf(day) === 0 && <span className="h-0.5 bg-edge" />}
            {OUTCOMES.filter(([outcome]) => day[outcome] > 0).map(([outcome, , look]) => (
              <span
                key={outcome}
                style={{ flexGrow: day[outcome] }}
                className={`min-h-1 basis-0 rounded-xs ${look}`}
              />
            ))}
          </div>
        ))}
      </div>
      <p aria-hidden className="flex flex-wrap gap-x-3 text-small text-muted">
        {OUTCOMES.filter(([outcome]) => rehearsal[outcome] > 0).map(([outcome, words, look]) => (
          <span key={outcome} className="flex items-center gap-1">
            <span className={`size-2.5 rounded-xs ${look}`} />
            {words}
          </span>
        ))}
        <span className="ml-auto">{plural(days.length, 'day')}, to yesterday</span>
      </p>
    </>
  );
}
