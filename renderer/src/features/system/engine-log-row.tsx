import { describeLogEntry, formatTime } from '@lull/core/internal/contract';
import type { LogEntry, LogLevel } from '@lull/core/internal/contract';
import { ChevronRight, CircleX, Info, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { forConsole } from '../../data/hints.ts';
import { Code, Facts } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';

const LEVELS: Record<LogLevel, LabelledLook> = {
  info: { icon: Info, tone: 'muted', label: 'Info' },
  warning: { icon: TriangleAlert, tone: 'warning', label: 'Warning' },
  error: { icon: CircleX, tone: 'danger', label: 'Error' },
};

const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `exitCode` becomes "Exit code". */
const labelOf = (field: string): string => capitalise(field.replace(/[A-Z]/g, ' $&').toLowerCase());

function Details({ entry }: { entry: LogEntry }): ReactNode {
  const { event, pid, fields, stack } = entry;
  return (
    <div className="bg-sunken py-2.5 pr-4 pl-9">
      <Facts
        facts={{
          Message: forConsole(describeLogEntry(entry)),
          Event: event,
          Process: pid,
          ...Object.fromEntries(
            Object.entries(fields).map(([name, value]) => [labelOf(name), String(value)]),
          ),
          Stack: stack && <Code>{stack.join('\n')}</Code>,
        }}
      />
    </div>
  );
}

export function EngineLogRow({ entry }: { entry: LogEntry }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const { time, level } = entry;
  const [day, clock, offset] = formatTime(time).split(' ');
  return (
    <tbody className="border-t">
      <tr className="relative h-7.5 hover:bg-sunken">
        <td className="pl-4">
          <button
            type="button"
            aria-expanded={expanded}
            onClick={() => setExpanded(!expanded)}
            className="flex items-center gap-1.5 rounded whitespace-nowrap text-muted after:absolute after:inset-0"
          >
            <ChevronRight className={expanded ? 'rotate-90' : ''} />
            <time dateTime={time} className="tabular-nums">
              <span className="@max-xl:sr-only">{day} </span>
              {clock}
              {offset && <span className="block text-small">{offset}</span>}
            </time>
          </button>
        </td>
        <td className="phone:[&_span_span]:sr-only">
          <Mark {...LEVELS[level]} />
        </td>
        <td className="truncate pr-4">{forConsole(describeLogEntry(entry, false))}</td>
      </tr>
      {expanded && (
        <tr>
          <td colSpan={3}>
            <Details entry={entry} />
          </td>
        </tr>
      )}
    </tbody>
  );
}
