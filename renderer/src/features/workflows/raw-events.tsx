import { formatTime, WORKFLOW_RUNS_KEPT } from '@lull/core/internal/contract';
import type { Workflow } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { textField, useAddressField } from '../../navigation/address-field.ts';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Select } from '../../ui/fields.tsx';
import { Pager, usePage } from '../../ui/pager.tsx';
import { Loaded } from '../../ui/states.tsx';

function EventTable({ id, run }: { id: number; run: number }): ReactNode {
  const page = usePage('workflows.events', { id, run, limit: 50 });
  return (
    <Loaded query={page.query}>
      {({ items }) =>
        items.length === 0 ? (
          <p className="text-muted">This run’s events are no longer kept.</p>
        ) : (
          <div>
            <table aria-label="Events" className="w-full text-left text-small">
              <thead className="text-muted">
                <tr className="*:pr-3 *:pb-1 *:font-medium">
                  <th className="w-0">Time</th>
                  <th className="w-0">Event</th>
                  <th>About</th>
                </tr>
              </thead>
              <tbody>
                {items.map(({ id: eventId, at, type, subject, data }) => (
                  <tr key={eventId} className="border-t align-baseline *:py-1 *:pr-3">
                    <td className="whitespace-nowrap text-muted tabular-nums">
                      <time dateTime={at} title={at}>
                        {formatTime(at)}
                      </time>
                    </td>
                    <td className="font-mono whitespace-nowrap">{type}</td>
                    <td>
                      <div className="max-h-24 overflow-y-auto font-mono wrap-anywhere">
                        {subject}{' '}
                        {Object.keys(data).length > 0 && (
                          <span className="text-muted">{JSON.stringify(data)}</span>
                        )}
                      </div>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager label="Pages of events" page={page} />
          </div>
        )
      }
    </Loaded>
  );
}

/** The earlier run whose events are shown. */
const EVENTS_FIELD = textField('events');

export function RawEvents({ workflow: { id, run: latest } }: { workflow: Workflow }): ReactNode {
  const [chosen, setChosen] = useAddressField(EVENTS_FIELD);
  const earlier = Array.from({ length: Math.min(latest, WORKFLOW_RUNS_KEPT) - 1 }, (_, back) =>
    String(latest - 1 - back),
  );
  const value = earlier.includes(chosen) ? chosen : '';
  const run = Number(value) || latest;
  const options = [
    ['', `Run ${latest}, the latest`],
    ...earlier.map((each) => [each, `Run ${each}`] as const),
  ] as const;
  return (
    <div className="flex flex-col gap-2 border-t px-4 py-3">
      <Disclosure label="Raw events" startExpanded={value !== ''}>
        {latest > 1 && (
          <div className="w-48">
            <Select<string> label="Run" value={value} onChange={setChosen} options={options} />
          </div>
        )}
        <EventTable key={run} id={id} run={run} />
      </Disclosure>
    </div>
  );
}
