import { findStarts, toTextPattern } from '@lull/core/internal/contract';
import { Fragment } from 'react';
import type { ReactNode } from 'react';

export function Highlight({ isCurrent, children }: { isCurrent?: boolean; children: string }): ReactNode {
  return (
    <mark
      data-current={isCurrent || undefined}
      className="rounded-xs bg-warning-mark/30 text-ink data-current:bg-warning data-current:text-on-fill"
    >
      {children}
    </mark>
  );
}

/** A text with each match of `find` highlighted. */
export function Highlighted({ text, find }: { text: string; find: string }): ReactNode {
  const starts = findStarts(toTextPattern(find), text);
  return (
    <>
      {text.slice(0, starts[0])}
      {starts.map((start, index) => (
        <Fragment key={start}>
          <Highlight>{text.slice(start, start + find.length)}</Highlight>
          {text.slice(start + find.length, starts[index + 1])}
        </Fragment>
      ))}
    </>
  );
}
