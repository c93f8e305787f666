import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';

export function DueTimeHint(): ReactNode {
  return (
    <p className="text-small text-muted">
      A command finds the time its run was due in <Code>$LULL_SCHEDULED_FOR</Code>, in UTC.
    </p>
  );
}
