import { toErrorData } from '@lull/core/internal/contract';
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { isUnreachable } from '../data/push.ts';

/** Why the screen may be out of date: the engine has answered before, and does not now. */
export function useLostEngine(): Error | null {
  const { data, error } = useRead('status', {});
  return data && isUnreachable(error) ? error : null;
}

export function StaleBanner({ error }: { error: Error }): ReactNode {
  const { message, hint } = toErrorData(error);
  return (
    <div role="alert" className="flex shrink-0 gap-2 border-t bg-danger-wash px-4 py-1.5">
      <Unplug className="mt-0.75 text-danger" />
      <p className="wrap-anywhere">
        <span className="font-medium text-danger">What you see may be out of date.</span> {message} {hint}
      </p>
    </div>
  );
}
