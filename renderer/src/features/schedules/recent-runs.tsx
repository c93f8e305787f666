import { describeState, formatDuration, formatTime, outcomeOfRun } from '@lull/core/internal/contract';
import type { Schedule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { inspect } from '../../navigation/inspected.ts';
import { Glyph } from '../../ui/glyph.tsx';
import { None } from '../../ui/layout.tsx';
import { shapeOfRun } from './run-results.ts';

const SHOWN = 8;

/** Oldest first. The height of a success shows its duration. Only the latest run is a tab stop. */
export function RecentRuns({ recent, zone }: Pick<Schedule, 'recent' | 'zone'>): ReactNode {
  const runs = recent
    .slice(0, SHOWN)
    .map((run) => ({ ...run, ...outcomeOfRun(run) }))
    .toReversed();
  const longest = Math.max(1, ...runs.map(({ tookMs }) => tookMs ?? 0));
  if (runs.length === 0) return <None />;
  return (
    <span className="flex">
      {runs.map(({ jobId, state, result, scheduledFor, createdAt, tookMs }, index) => {
        const took = tookMs === null ? '' : ` in ${formatDuration(tookMs)}`;
        const words = `${describeState({ state, result })}${took}, ${formatTime(scheduledFor ?? createdAt, zone)}`;
        const shape = shapeOfRun({ state, result });
        return (
          <button
            key={jobId}
            type="button"
            title={words}
            aria-label={words}
            tabIndex={index === runs.length - 1 ? 0 : -1}
            onClick={() => inspect(jobId)}
            className="relative flex h-5 w-3.25 items-end justify-center rounded-xs pb-0.5 hover:bg-hover"
          >
            {shape === 'succeeded' ? (
              <span
                style={{ height: 5 + (10 * Math.max(1, tookMs ?? 0)) / longest }}
                className="w-1.5 rounded-xs bg-success-mark"
              />
            ) : (
              <Glyph shape={shape} />
            )}
          </button>
        );
      })}
    </span>
  );
}
