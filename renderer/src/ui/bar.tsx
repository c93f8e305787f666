import type { ReactNode } from 'react';
import { ProgressBar } from 'react-aria-components';

interface Props {
  label: string;
  done: number;
  total: number;
  /** The share in words. */
  valueLabel: string;
  /** The class that colours the part that is done. */
  fill: string;
}

/** A progress bar with one part. It is as wide as its parent. */
export function Bar({ label, done, total, valueLabel, fill }: Props): ReactNode {
  return (
    <ProgressBar
      aria-label={label}
      value={done}
      maxValue={total}
      valueLabel={valueLabel}
      className="h-1.5 overflow-hidden rounded-full bg-ink/12"
    >
      {({ percentage }) => (
        <div
          style={{ width: `${percentage}%` }}
          className={`h-full ${fill} motion-safe:transition-[width]`}
        />
      )}
    </ProgressBar>
  );
}
