import { describeError } from '@lull/core/internal/contract';
import type { Input, Method, Output } from '@lull/core/internal/contract';
import { CircleAlert, X } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../data/calls.ts';
import { IconButton } from './button.tsx';
import { FLOATING } from './dialog.tsx';
import { useSharedState } from './shared-state.ts';
import { latestToast } from './toast-state.ts';

const SHOWN_MS = 5000;

export function showToast(text: string): void {
  latestToast.set({ text, isError: false });
}

/** Stays until it is dismissed or replaced, or another screen or a dialog opens. */
export function showErrorToast(error: unknown): void {
  latestToast.set({ text: describeError(error), isError: true });
}

/** An action that has no dialog to show its error in, and shows it as a toast. */
export function useToastedAction<M extends Method>(
  method: M,
  onSuccess?: (output: Output<M>, input: Input<M>) => void,
): ReturnType<typeof useAction<M>> {
  return useAction(method, { onSuccess, onError: showErrorToast });
}

export function Toast(): ReactNode {
  const toast = useSharedState(latestToast);
  useEffect(() => {
    if (!toast || toast.isError) return undefined;
    const timer = setTimeout(latestToast.set, SHOWN_MS, null);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <output
      aria-label="Message"
      className="pointer-events-none fixed inset-x-0 bottom-20 z-30 flex justify-center px-2 phone:bottom-24"
    >
      {toast && (
        <span
          className={`${FLOATING} pointer-events-auto flex max-w-120 items-center gap-2 py-1.5 pr-1.5 pl-3`}
        >
          {toast.isError && <CircleAlert className="text-danger" />}
          <span className="wrap-anywhere">{toast.text}</span>
          <IconButton small icon={X} label="Dismiss" onPress={() => latestToast.set(null)} />
        </span>
      )}
    </output>
  );
}
