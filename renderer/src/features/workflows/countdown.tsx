import { formatMoment, formatTime, SECOND } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useNow } from '../../ui/time.tsx';
import { formatTimeLeft } from './time-left.ts';

/** `in 29m 58s`, and then `now`. */
export function Countdown({ to }: { to: string }): ReactNode {
  const left = Date.parse(to) - useNow();
  return (
    <time role="timer" dateTime={to} title={formatTime(to)} className="whitespace-nowrap tabular-nums">
      {left < SECOND ? 'now' : `in ${formatTimeLeft(left)}`}
    </time>
  );
}

/** A countdown and the moment that it ends, after a `verb` such as `Wakes`. */
export function Due({ verb, at }: { verb?: string; at: string }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-2.5">
      <span>
        {verb} <Countdown to={at} />
      </span>{' '}
      <span className="text-muted">{formatMoment(at, useNow())}</span>
    </p>
  );
}
