import { describeError } from '@lull/core/internal/contract';
import { CircleAlert, X } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';
import { FLOATING } from './dialog.tsx';
import { remember, useRemembered } from './remembered.ts';

const SHOWN_MS = 5000;

const latest = remember<{ text: string; isError: boolean } | null>(null);

export function notify(text: string): void {
  latest.set({ text, isError: false });
}

/** Stays until it is dismissed or replaced. */
export function notifyError(error: unknown): void {
  latest.set({ text: describeError(error), isError: true });
}

export function Notices(): ReactNode {
  const notice = useRemembered(latest);
  useEffect(() => {
    if (!notice || notice.isError) return undefined;
    const timer = setTimeout(latest.set, SHOWN_MS, null);
    return () => clearTimeout(timer);
  }, [notice]);

  return (
    <output
      aria-label="Notice"
      className="pointer-events-none fixed inset-x-0 bottom-20 z-30 flex justify-center"
    >
      {notice && (
        <span
          className={`${FLOATING} pointer-events-auto flex max-w-120 items-center gap-2 py-1.5 pr-1.5 pl-3`}
        >
          {notice.isError && <CircleAlert className="text-danger" />}
          <span className="wrap-anywhere">{notice.text}</span>
          <IconButton small icon={X} label="Dismiss" onPress={() => latest.set(null)} />
        </span>
      )}
    </output>
  );
}
