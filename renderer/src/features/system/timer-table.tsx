import { countTimerFailures, formatCount, formatTime } from '@lull/core/internal/contract';
import type { Timer, TimerOutcome } from '@lull/core/internal/contract';
import { Ban, ChevronRight, CircleDot, CirclePlay, CircleX, RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Facts, None } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Relative } from '../../ui/time.tsx';
import { describeProblem } from './damage.ts';

const CONDITIONS: Record<Timer['condition'], LabelledLook> = {
  active: { icon: CirclePlay, tone: 'active', label: 'Active' },
  idle: { icon: CircleDot, tone: 'muted', label: 'Idle' },
  retrying: { icon: RotateCw, tone: 'warning', label: 'Retrying' },
  failed: { icon: CircleX, tone: 'danger', label: 'Failed' },
  disabled: { icon: Ban, tone: 'muted', label: 'Disabled' },
};

const OUTCOMES: Record<TimerOutcome, string> = {
  success: 'Success',
  'no-work': 'No work',
  'retryable-failure': 'Retryable failure',
  'invariant-failure': 'Invariant failure',
};

function Snapshot({ timer }: { timer: Timer }): ReactNode {
  const { counts } = timer;
  const when = (time: string | null): string => (time ? formatTime(time) : 'never');
  return (
    <div className="grid gap-x-8 gap-y-1 bg-sunken py-2.5 pr-4 pl-9 whitespace-normal @4xl:grid-cols-2">
      <Facts
        facts={{
          Mode: timer.mode,
          Registration: timer.registration,
          Generation: formatCount(timer.generation),
          'Due at': when(timer.nextDueAt),
          'Last success': when(timer.lastSuccessAt),
          'Last failure': when(timer.lastFailureAt),
          'Last error': timer.lastError && describeProblem(timer.lastError, timer.lastErrorCode),
          'Failure streak': formatCount(timer.failureStreak),
        }}
      />
      <Facts
        facts={{
          'Last work count': formatCount(timer.lastWorkCount),
          Armings: formatCount(counts.armings),
          Runs: formatCount(counts.runs),
          Successes: formatCount(counts.successes),
          'Retryable failures': formatCount(counts.retryableFailures),
          'Invariant failures': formatCount(counts.invariantFailures),
          'Stale wake-ups': formatCount(counts.staleWakeUps),
        }}
      />
    </div>
  );
}

function TimerRow({ timer }: { timer: Timer }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const { label, nextDueAt, lastOutcome, counts } = timer;
  return (
    <tbody className="border-t">
      <tr className="relative h-7.5 hover:bg-sunken">
        <th scope="row" className="pl-4 font-medium">
          <button
            type="button"
            aria-expanded={expanded}
            onClick={() => setExpanded(!expanded)}
            className="flex max-w-full items-center gap-1.5 rounded after:absolute after:inset-0"
          >
            <ChevronRight className={`text-muted ${expanded ? 'rotate-90' : ''}`} />
            <span className="truncate">{label}</span>
          </button>
        </th>
        <td>
          <Mark {...CONDITIONS[timer.condition]} />
        </td>
        <td>{nextDueAt ? <Relative time={nextDueAt} /> : <None />}</td>
        <td>{lastOutcome ? OUTCOMES[lastOutcome] : <None />}</td>
        <td className="text-right tabular-nums">{formatCount(counts.runs)}</td>
        <td className="pr-4 text-right tabular-nums">{formatCount(countTimerFailures(timer))}</td>
      </tr>
      {expanded && (
        <tr>
          <td colSpan={6}>
            <Snapshot timer={timer} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function TimerTable({ timers }: { timers: Timer[] }): ReactNode {
  return (
    <div className="-mx-4 -mb-3">
      <table
        aria-label="Keyed timers"
        className="w-full table-fixed text-left whitespace-nowrap @max-xl:table-auto @max-xl:[&_tr>*]:pr-4 @max-xl:[&_tr>:nth-child(n+5)]:hidden @max-md:[&_tr>:nth-child(4)]:hidden"
      >
        <thead className="text-small text-muted">
          <tr className="h-7.5 *:font-medium">
            <th className="pl-4">Timer</th>
            <th className="w-[15%]">Condition</th>
            <th className="w-[15%]">Next due</th>
            <th className="w-[17%]">Last outcome</th>
            <th className="w-[10%] text-right">Runs</th>
            <th className="w-[12%] pr-4 text-right">Failures</th>
          </tr>
        </thead>
        {timers.map((timer) => (
          <TimerRow key={timer.label} timer={timer} />
        ))}
      </table>
    </div>
  );
}
