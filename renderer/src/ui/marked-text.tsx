import type { ReactNode } from 'react';
import { Mark } from './mark.tsx';
import type { LabelledLook } from './mark.tsx';

interface Props {
  look: LabelledLook;
  /** Cuts the text after a few lines. */
  clamped?: boolean;
  children: ReactNode;
}

/** A mark in a column of its own, and a text beside it. Where there is no room for that, the text runs under the mark. */
export function MarkedText({ look, clamped, children }: Props): ReactNode {
  return (
    <span
      className={`min-w-0 flex-1 items-start gap-2 wrap-anywhere @md:flex ${clamped ? '@max-md:line-clamp-3' : ''}`}
    >
      <span className="inline-block shrink-0 align-top @max-md:mr-1 @md:w-20">
        <Mark {...look} />
      </span>{' '}
      <span className={`flex-1 ${clamped ? '@md:line-clamp-2' : ''}`}>{children}</span>
    </span>
  );
}
