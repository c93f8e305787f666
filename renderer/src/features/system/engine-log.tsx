import type { LogEntry, LogLevel } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { choiceField, useAddressField } from '../../navigation/address-field.ts';
import { Pager, usePage } from '../../ui/pager.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { EngineLogRow } from './engine-log-row.tsx';

const PAGE_ROWS = 12;

const FILTERS = [
  ['info', 'All'],
  ['warning', 'Warnings and errors'],
  ['error', 'Errors'],
] as const;

const EMPTY: Record<LogLevel, string> = {
  info: 'The log is empty. Starts, stops and faults will appear here.',
  warning: 'The log has no warnings or errors.',
  error: 'The log has no errors.',
};

function Entries({ entries }: { entries: LogEntry[] }): ReactNode {
  const { rows, containerProps } = useFrozenRows(entries);
  return (
    <table aria-label="Log entries" className="w-full table-fixed border-b text-left" {...containerProps}>
      <thead className="text-small text-muted">
        <tr className="h-7.5 *:font-medium">
          <th className="w-53 pl-4 @max-xl:w-28">Time</th>
          <th className="w-26 phone:w-6">
            <span className="phone:sr-only">Level</span>
          </th>
          <th className="pr-4">Message</th>
        </tr>
      </thead>
      {rows.map((entry) => (
        <EngineLogRow key={entry.id} entry={entry} />
      ))}
    </table>
  );
}

const LEVEL_FIELD = choiceField(
  'level',
  FILTERS.map(([level]) => level),
  'info',
);

export function EngineLog(): ReactNode {
  const [level, filter] = useAddressField(LEVEL_FIELD);
  const page = usePage('log.list', { level, limit: PAGE_ROWS }, { addressed: true });
  return (
    <>
      <div className="-mx-4 -mt-1.5 flex min-h-10 flex-wrap items-center justify-between pl-4">
        <Segments label="Level" value={level} onChange={filter} options={FILTERS} />
        <Pager label="Pages of the log" page={page} />
      </div>
      {/* The height of a full page, so that a shorter one does not scroll the buttons away from the pointer. */}
      <div className="-mx-4 min-h-102">
        <Loaded query={page.query}>
          {({ items }) =>
            items.length > 0 ? (
              <Entries entries={items} />
            ) : (
              <p className="px-4 py-1.5 text-muted">{EMPTY[level]}</p>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
