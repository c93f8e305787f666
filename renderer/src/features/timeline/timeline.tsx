import { DAY, HOUR, localZone, zoneNote } from '@lull/core/internal/contract';
import type { Timeline as TimelineData } from '@lull/core/internal/contract';
import { useCallback, useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { flagField, useAddressField } from '../../navigation/address-field.ts';
import type { AddressField } from '../../navigation/address-field.ts';
import { SEARCH_FIELD } from '../../navigation/common-fields.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { Pager, usePage } from '../../ui/pager.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { openLateRuns } from '../receipts/late-runs.tsx';
import { Backdrop } from './backdrop.tsx';
import { bucketsFor, measure } from './geometry.ts';
import { IdleLane } from './idle-lane.tsx';
import { Lane } from './lane.tsx';
import { Legend } from './legend.tsx';

const SPANS = {
  '6 h': { pastMs: 6 * HOUR, futureMs: 1.5 * HOUR },
  '24 h': { pastMs: DAY, futureMs: 6 * HOUR },
  '7 d': { pastMs: 7 * DAY, futureMs: 1.5 * DAY },
  '30 d': { pastMs: 30 * DAY, futureMs: 5 * DAY },
};
type Span = keyof typeof SPANS;

const SPAN_OPTIONS = (Object.keys(SPANS) as Span[]).map((span) => [span, span] as const);
const LANES_PER_PAGE = 12;
const GUTTERS =
  '[--after:1rem] [--before:1rem] @2xl:[--after:8rem] @2xl:[--before:10rem] @4xl:[--before:13rem]';
const PLOT = 'absolute right-(--after) left-(--before)';

const SPAN_FIELD: AddressField<Span> = {
  name: 'span',
  remembered: true,
  parse: (text) => SPAN_OPTIONS.find(([span]) => span.replace(' ', '') === text)?.[0] ?? '24 h',
  format: (span) => span.replace(' ', ''),
};

const PROBLEMS_FIELD = flagField('problems');

interface ChartProps {
  timeline: TimelineData;
  width: number;
  /** Only some schedules are wanted, and so no idle queue is. */
  isFiltered: boolean;
}

function Chart({ timeline, width, isFiltered }: ChartProps): ReactNode {
  const geometry = useMemo(() => measure(timeline, width), [timeline, width]);
  const { lanes, now, recordedFrom } = timeline;
  const idleDrains = isFiltered ? [] : timeline.idleDrains;
  const idleQueues = [...new Set(idleDrains.map(({ queue }) => queue))].toSorted();
  const tall = !isFiltered && lanes.length + idleQueues.length <= 2;
  return (
    <div className="relative isolate border-b pt-12">
      <div className={`${PLOT} inset-y-0`}>
        <Backdrop geometry={geometry} recordedFrom={recordedFrom} />
      </div>
      <ul aria-label="Lanes" className="border-t py-1">
        {lanes.map((lane) => (
          <Lane key={lane.id} lane={lane} geometry={geometry} now={Date.parse(now)} tall={tall} />
        ))}
        {idleQueues.map((queue) => (
          <IdleLane
            key={queue}
            queue={queue}
            drains={idleDrains.filter((drain) => drain.queue === queue)}
            geometry={geometry}
            now={Date.parse(now)}
            tall={tall}
          />
        ))}
        {lanes.length + idleQueues.length === 0 && (
          <li className="px-4 py-4 text-muted">
            {isFiltered ? 'No schedule matches in this period.' : 'Nothing in this period.'}
          </li>
        )}
      </ul>
    </div>
  );
}

export function Timeline({ scheduleCount }: { scheduleCount: number }): ReactNode {
  const [span, setSpan] = useAddressField(SPAN_FIELD);
  const [typed, setTyped] = useAddressField(SEARCH_FIELD);
  const [problems, setProblems] = useAddressField(PROBLEMS_FIELD);
  const search = useDebounced(typed.trim()) || undefined;
  const isFiltered = typed !== '' || problems;
  const [width, setWidth] = useState(0);
  const watchWidth = useCallback((ruler: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(ruler.clientWidth));
    observer.observe(ruler);
    return () => observer.disconnect();
  }, []);

  const page = usePage(
    'timeline',
    { ...SPANS[span], buckets: bucketsFor(width), search, problems, limit: LANES_PER_PAGE },
    { enabled: width > 0, ages: true, addressed: true },
  );

  return (
    <section
      aria-label="Timeline"
      aria-busy={page.query.isPlaceholderData}
      // With fewer lanes the page would get shorter, and move the filter from under the pointer.
      className={`relative shrink-0 ${GUTTERS} ${isFiltered ? 'min-h-full' : ''}`}
    >
      <div ref={watchWidth} className={PLOT} />
      <header className="flex flex-wrap items-center gap-x-4 gap-y-1.5 py-2 pr-2.5 pl-4">
        <div className="mr-auto flex min-w-0 flex-wrap items-baseline gap-x-2">
          <h3 className="font-semibold">Timeline</h3>
          {page.query.data?.lanes.some(({ zone }) => zoneNote(zone)) && (
            <span className="text-small text-muted">Axis in {localZone()}</span>
          )}
        </div>
        {(scheduleCount > LANES_PER_PAGE || isFiltered) && (
          <div className="flex items-center gap-3 whitespace-nowrap *:self-center @max-2xl:order-last @max-2xl:w-full @max-2xl:pr-1.5">
            <SearchBox label="Search the timeline" value={typed} onChange={setTyped} />
            <Checkbox label="Only problems" value={problems} onChange={setProblems} />
          </div>
        )}
        <Button small variant="quiet" onPress={openLateRuns}>
          Late runs
        </Button>
        <Segments label="Span" value={span} onChange={setSpan} options={SPAN_OPTIONS} />
      </header>
      <Loaded query={page.query}>
        {(timeline) => (
          <>
            <Chart timeline={timeline} width={width} isFiltered={isFiltered} />
            <div className="flex flex-wrap items-start justify-between">
              <Legend timeline={timeline} />
              <Pager label="Pages of lanes" page={page} />
            </div>
          </>
        )}
      </Loaded>
    </section>
  );
}
