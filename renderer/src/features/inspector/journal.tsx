import { EVENT_WORDS, explainJournal, resultWordOf, formatTime } from '@lull/core/internal/contract';
import type { JobDetail } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';

export function Journal({ job }: { job: JobDetail }): ReactNode {
  return (
    <ol aria-label="Journal" className="flex flex-col gap-2 px-4 py-3">
      {explainJournal(job).map((entry, index) => (
        <li key={index} className="grid grid-cols-[1fr_auto] items-baseline gap-x-3">
          <span className="font-medium">{resultWordOf(job, entry) ?? EVENT_WORDS[entry.event]}</span>
          <time dateTime={entry.at} className="text-small text-muted tabular-nums">
            {formatTime(entry.at, job.zone)}
          </time>
          {entry.note && <p className="col-span-2 wrap-anywhere text-muted">{entry.note}</p>}
        </li>
      ))}
    </ol>
  );
}
