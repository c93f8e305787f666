import { Fragment } from 'react';
import type { ReactNode } from 'react';

export const IS_MAC = navigator.userAgent.includes('Macintosh');

const CAP = 'min-w-4.5 rounded border bg-sunken px-1 text-center font-sans leading-4';

/** A chord such as `Mod+K`, or a sequence such as `g q`. */
export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="inline-flex shrink-0 items-center gap-1 text-small font-normal whitespace-nowrap text-muted">
      {keys.split(' ').map((chord, index) => (
        <Fragment key={chord}>
          {index > 0 && ' then '}
          <kbd className={CAP}>
            {chord.length === 1 ? chord.toUpperCase() : chord.replace('Mod+', IS_MAC ? '⌘' : 'Ctrl+')}
          </kbd>
        </Fragment>
      ))}
    </span>
  );
}
