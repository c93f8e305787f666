import { describeHalt } from '@lull/core/internal/contract';
import type { BatchHalt } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';

export function HaltBanner({ name, halt }: { name: string; halt: BatchHalt }): ReactNode {
  const resume = useToastedAction('batches.resume');
  const retry = useToastedAction('batches.retry', () => resume.mutate({ name }));
  return (
    <div className="flex items-start gap-2 *:first:flex-1">
      <Warnings warnings={[describeHalt(halt)]} />
      <Button className="mt-0.5" onPress={() => retry.mutate({ name })}>
        Retry and resume
      </Button>
    </div>
  );
}
