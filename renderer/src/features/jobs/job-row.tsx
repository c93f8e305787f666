import { formatMoment } from '@lull/core/internal/contract';
import { ArrowUpToLine, ChevronsDown, ChevronsUp, Ellipsis, Server, Zap } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { None } from '../../ui/layout.tsx';
import { Relative } from '../../ui/time.tsx';
import { JobBar } from './job-bar.tsx';
import { noteOf } from './job-note.ts';
import type { Row } from './listing.ts';
import { belowRow } from './row-menu.tsx';
import type { OpenRowMenu } from './row-menu.tsx';
import { StateMark } from './state-mark.tsx';
import { Took } from './took.tsx';
import { JobNote } from './wait-link.tsx';

export const ROW_HEIGHT = 30;

const SELECT_COLUMN = 'flex h-full w-9.5 shrink-0 items-center pl-4';

const MENU_COLUMN = 'flex w-9 shrink-0 justify-end pr-2';

/** The classes of each other column, by its header. */
const COLUMNS = {
  Job: 'w-14 shrink-0 truncate tabular-nums @max-lg:hidden',
  State: 'w-28 shrink-0 phone:w-6',
  Name: 'flex min-w-0 flex-1 items-center gap-2 pr-2',
  Queue: 'w-24 shrink-0 truncate pl-2 @max-2xl:hidden',
  Attempts: 'w-18 shrink-0 text-right tabular-nums @max-3xl:hidden',
  Took: 'w-18 shrink-0 text-right @max-xl:hidden',
  Added: 'w-18 shrink-0 text-right',
};

interface HeaderProps {
  selected: 'none' | 'some' | 'all';
  onToggle: () => void;
}

export function JobHeader({ selected, onToggle }: HeaderProps): ReactNode {
  return (
    <div
      role="row"
      aria-rowindex={1}
      className="sticky top-0 z-1 flex h-7.5 items-center border-b bg-surface text-small font-medium text-muted"
    >
      <div role="columnheader" className={SELECT_COLUMN}>
        <input
          type="checkbox"
          aria-label="Select all matching jobs"
          checked={selected === 'all'}
          ref={(box) => {
            if (box) box.indeterminate = selected === 'some';
          }}
          onChange={onToggle}
          className="accent-active"
        />
      </div>
      {Object.entries(COLUMNS).map(([header, className]) => (
        <div key={header} role="columnheader" className={className}>
          <span className={header === 'State' ? 'phone:sr-only' : ''}>{header}</span>
        </div>
      ))}
      <div role="columnheader" className={MENU_COLUMN}>
        <span className="sr-only">Actions</span>
      </div>
    </div>
  );
}

interface Props {
  row: Row;
  index: number;
  selected: boolean;
  inspected: boolean;
  atCursor: boolean;
  onClick: (event: MouseEvent, id: number, onCheckbox: boolean) => void;
  onMenu: (menu: OpenRowMenu) => void;
}

export function JobRow({
  row: { job, status },
  index,
  selected,
  inspected,
  atCursor,
  onClick,
  onMenu,
}: Props): ReactNode {
  // The due time is all that distinguishes the jobs of a backfill.
  const due =
    job.scheduledFor && `Due ${formatMoment(job.scheduledFor, Date.parse(job.createdAt), job.zone)}`;
  const note = [due, noteOf(job)].filter(Boolean).join(' · ');
  const hasDuration = job.state !== 'pending' && job.activeMs !== null;
  const background = selected ? 'bg-selected' : inspected ? 'bg-hover' : 'hover:bg-sunken';
  const cursor = atCursor ? '-outline-offset-2 outline-active group-focus-visible:outline-2' : '';
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the grid has the focus, and handles the keys
    <div
      role="row"
      id={`job-${job.id}`}
      aria-rowindex={index + 2}
      aria-selected={selected}
      onClick={(event) => onClick(event, job.id, (event.target as Element).closest('[data-select]') !== null)}
      onContextMenu={(event) => {
        event.preventDefault();
        onMenu({ job, at: { x: event.clientX, y: event.clientY, align: 'start' } });
      }}
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      className={`absolute inset-x-0 flex items-center border-b border-line/60 whitespace-nowrap text-muted ${background} ${cursor}`}
    >
      <div role="gridcell" data-select className={SELECT_COLUMN}>
        <input
          type="checkbox"
          readOnly
          tabIndex={-1}
          aria-label={`Select job ${job.id}`}
          checked={selected}
          // The focus must go to the list, whose keys would otherwise stop working once this row scrolls away.
          onFocus={(event) => event.target.closest<HTMLElement>('[role=grid]')?.focus()}
          className="accent-active"
        />
      </div>
      <div role="gridcell" className={COLUMNS.Job}>
        {job.id}
      </div>
      <div role="gridcell" className={`${COLUMNS.State} phone:[&_span_span]:sr-only`}>
        {status === 'unknown' ? <None /> : <StateMark job={job} />}
      </div>
      <div role="gridcell" className={COLUMNS.Name}>
        <span title={job.name} className={`truncate ${status === 'matches' ? 'text-ink' : ''}`}>
          {job.name}
        </span>
        {job.priority === 'high' && <ChevronsUp role="img" aria-label="High priority" />}
        {job.priority === 'low' && <ChevronsDown role="img" aria-label="Low priority" />}
        {job.atFront && <ArrowUpToLine role="img" aria-label="At the front" />}
        {job.forced && <Zap role="img" aria-label="Started by hand" />}
        <JobBar job={job} className="w-14 shrink-0" />
        <span title={note} className="min-w-0 flex-1 truncate text-small @max-lg:hidden">
          {job.waitTarget ? (
            <>
              {due && `${due} · `}
              <JobNote job={job} inRow />
            </>
          ) : (
            note
          )}
        </span>
        {job.worker && (
          <span
            title={`On ${job.worker}`}
            className="ml-auto flex max-w-[45%] shrink-0 items-center gap-1 text-small @max-lg:hidden"
          >
            <Server role="img" aria-label="On" />
            <span className="truncate">{job.worker}</span>
          </span>
        )}
      </div>
      <div role="gridcell" className={COLUMNS.Queue}>
        {job.queue}
      </div>
      <div role="gridcell" className={COLUMNS.Attempts}>
        {job.attempts} of {job.maxAttempts}
      </div>
      <div role="gridcell" className={COLUMNS.Took}>
        {hasDuration ? <Took activeMs={job.activeMs} activeAt={job.activeAt} /> : <None />}
      </div>
      <div role="gridcell" className={COLUMNS.Added}>
        <Relative time={job.createdAt} zone={job.zone} />
      </div>
      <div role="gridcell" className={MENU_COLUMN}>
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Actions for job ${job.id}`}
          aria-haspopup="menu"
          onFocus={(event) => event.target.closest<HTMLElement>('[role=grid]')?.focus()}
          onClick={(event) => {
            event.stopPropagation();
            onMenu({ job, at: belowRow(event.currentTarget.closest('[role=row]') ?? event.currentTarget) });
          }}
          className="flex size-6 items-center justify-center rounded-md hover:bg-hover hover:text-ink"
        >
          <Ellipsis />
        </button>
      </div>
    </div>
  );
}
