import { describeSlowdown, figure, MEASURED_WORDS, zoneNote } from '@lull/core/internal/contract';
import type { ScheduleHistory } from '@lull/core/internal/contract';
import { TrendingUp } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../../data/calls.ts';
import { choiceField, useAddressField } from '../../../navigation/address-field.ts';
import { Segments } from '../../../ui/segments.tsx';
import { ErrorNote } from '../../../ui/states.tsx';
import { Chart } from './chart.tsx';
import { pointsOfDays, pointsOfRuns } from './points.ts';

const CHART_FIELD = choiceField('chart', ['runs', 'days'], 'runs');

const VIEWS = [
  ['runs', 'By run'],
  ['days', 'By day'],
] as const;

function Charts({ history, readAt }: { history: ScheduleHistory; readAt: number }): ReactNode {
  const { usual, slowdown, lastRun, zone } = history;
  const [view, setView] = useAddressField(CHART_FIELD);
  const points = useMemo(
    () => (view === 'runs' ? pointsOfRuns : pointsOfDays)(history, readAt),
    [view, history, readAt],
  );
  const [pointedKey, setPointedKey] = useState<string>();
  const pointed = points.findIndex(({ key }) => key === pointedKey);
  const shown = points.at(pointed);
  const measured = figure.options.filter((name) => points.some(({ figures }) => figures[name] !== null));
  const note = lastRun && MEASURED_WORDS[lastRun.measured];
  return (
    <section aria-label="History" className="flex shrink-0 flex-col gap-2 border-b px-4 pt-2 pb-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h2 className="font-semibold">
          History<span className="font-normal text-muted">{zoneNote(zone)}</span>
        </h2>
        {slowdown && (
          <p className="flex gap-1.5 text-warning @max-3xl:order-last @max-3xl:w-full">
            <TrendingUp className="mt-0.5" />
            Takes {describeSlowdown(slowdown)}.
          </p>
        )}
        <div className="-mr-2 ml-auto">
          <Segments label="Chart" value={view} onChange={setView} options={VIEWS} />
        </div>
      </div>
      {points.length > 1 && measured.length > 0 && (
        <div className="flex flex-col gap-x-5 gap-y-2 @3xl:flex-row">
          {measured.map((name) => (
            <Chart
              key={name}
              figure={name}
              points={points}
              usual={usual[name]}
              pointed={pointed < 0 ? null : pointed}
              onPoint={(index) => setPointedKey(index === null ? undefined : points[index]?.key)}
            />
          ))}
        </div>
      )}
      <p className="text-small text-muted tabular-nums">
        {shown?.words} <span className="text-warning">{shown?.remark}</span>
      </p>
      {note && <p className="text-small text-muted">{note}</p>}
    </section>
  );
}

/** Nothing until one of the schedule's jobs has succeeded or failed. */
export function History({ name }: { name: string }): ReactNode {
  const { data, error, dataUpdatedAt } = useRead('schedules.history', { name });
  if (error) return <ErrorNote error={error} className="m-4" />;
  return data?.lastRun && <Charts history={data} readAt={dataUpdatedAt} />;
}
