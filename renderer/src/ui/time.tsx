import { formatDuration, formatRelative, formatTime, SECOND } from '@lull/core/internal/contract';
import { useSyncExternalStore } from 'react';
import type { ReactNode } from 'react';

const listeners = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) ticker = setInterval(() => listeners.forEach((each) => each()), SECOND);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(ticker);
  };
}

/** The current time, rounded down to a second. All callers share one ticker, so labels update together. */
export function useNow(): number {
  return useSyncExternalStore(subscribe, () => Math.floor(Date.now() / SECOND) * SECOND);
}

/** `5m ago` or `in 2h`, with the full time on hover. */
export function Relative({ time, zone }: { time: string; zone?: string | null | undefined }): ReactNode {
  return (
    <time dateTime={time} title={formatTime(time, zone)} className="tabular-nums">
      {formatRelative(time, useNow())}
    </time>
  );
}

function Since({ from }: { from: string }): ReactNode {
  const seconds = Math.floor((useNow() - Date.parse(from)) / SECOND);
  return seconds > 0 ? formatDuration(seconds * SECOND) : '0s';
}

/** Counts up while there is no end. */
export function Elapsed({ from, to = null }: { from: string; to?: string | null }): ReactNode {
  return (
    <span className="tabular-nums">
      {to === null ? <Since from={from} /> : formatDuration(Date.parse(to) - Date.parse(from))}
    </span>
  );
}
