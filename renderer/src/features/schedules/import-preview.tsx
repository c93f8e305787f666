import { zoneNote } from '@lull/core/internal/contract';
import type { CrontabImport } from '@lull/core/internal/contract';
import { CircleCheck, CirclePlus, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';

const LOOKS = {
  imported: { icon: CircleCheck, tone: 'muted', label: 'Imported' },
  new: { icon: CirclePlus, tone: 'success', label: 'New' },
  problem: { icon: CircleX, tone: 'danger', label: 'Problem' },
  warning: { icon: TriangleAlert, tone: 'warning', label: 'Warning' },
} as const;

function Entry({
  entry: { name, timing, tz, command, stdin, env },
  zone,
}: {
  zone: string;
  entry: CrontabImport['entries'][number];
}): ReactNode {
  const variables = Object.keys(env).join(', ');
  const extras = [stdin !== null && 'standard input', variables].filter(Boolean).join(' and ');
  return (
    <>
      <p>
        <span className="mr-1 font-medium">{name}</span>{' '}
        <span className="text-muted">
          {timing}
          {(tz ?? zoneNote(zone)) && `, in ${tz ?? zone}`}
        </span>
      </p>
      <p className="line-clamp-2">
        <Code>{command}</Code>
      </p>
      {extras && <p className="text-small text-muted">With {extras}</p>}
    </>
  );
}

/** What each line would become, in the order of the file. */
export function ImportPreview({
  result: { entries, problems, warnings, zone },
}: {
  result: CrontabImport;
}): ReactNode {
  const rows = [
    ...entries.map((entry) => ({
      line: entry.line,
      look: entry.exists ? LOOKS.imported : LOOKS.new,
      content: <Entry entry={entry} zone={zone} />,
    })),
    ...problems.map(({ line, message }) => ({ line, look: LOOKS.problem, content: message })),
    ...warnings.map(({ line, message }) => ({ line, look: LOOKS.warning, content: message })),
  ].toSorted((a, b) => a.line - b.line);
  if (rows.length === 0) return <p className="text-muted">This crontab has no schedules.</p>;
  return (
    <ul aria-label="Preview" className="divide-y rounded-md border">
      {rows.map(({ line, look, content }, index) => (
        <li
          key={index}
          className="grid grid-cols-[3.25rem_5rem_minmax(0,1fr)] items-start gap-x-2 px-2.5 py-1.5"
        >
          <span className="whitespace-nowrap text-muted tabular-nums">Line {line}</span>
          <Mark {...look} />
          <div className="wrap-anywhere phone:col-span-3">{content}</div>
        </li>
      ))}
    </ul>
  );
}
