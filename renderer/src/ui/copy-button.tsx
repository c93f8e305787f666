import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { showErrorToast, showToast } from './toasts.tsx';

export function CopyButton({
  noun,
  label = 'Copy',
  read,
}: {
  noun: string;
  label?: string;
  read: () => string | Promise<string>;
}): ReactNode {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await read());
    showToast(`Copied the ${noun}.`);
  }
  return (
    <Button small variant="quiet" icon={Copy} onPress={() => void copy().catch(showErrorToast)}>
      {label}
    </Button>
  );
}
