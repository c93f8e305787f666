import { describeHungMount, HUNG_MOUNT_HINT } from '@lull/core/internal/contract';
import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';

/** A line for each drive or share that does not answer. */
export function HungMounts({ mounts }: { mounts: string[] }): ReactNode {
  if (mounts.length === 0) return null;
  return (
    <div
      role="alert"
      className="-mt-px max-h-32 shrink-0 space-y-1 overflow-y-auto border-y bg-danger-wash px-4 py-2"
    >
      {mounts.map((mount) => (
        <div key={mount} className="flex items-start gap-2">
          <HardDrive className="mt-0.75 text-danger" />
          <p className="flex-1 wrap-anywhere">
            <span className="font-medium text-danger">{describeHungMount(mount)}</span> {HUNG_MOUNT_HINT} Work
            that uses it waits, and goes on when it answers.
          </p>
        </div>
      ))}
    </div>
  );
}
