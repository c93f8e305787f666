import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';

export function DueTimeHint(): ReactNode {
  return (
    <p className="text-small text-muted">
      A command can read the time its run was due from <Code>$LULL_SCHEDULED_FOR</Code>, in UTC.
    </p>
  );
}
