import { useEffect, useEffectEvent } from 'react';

const closers: (() => void)[] = [];

export function useOpenDialog(onClose: () => void): void {
  const close = useEffectEvent(onClose);
  useEffect(() => {
    const closer = (): void => close();
    closers.push(closer);
    return () => void closers.splice(closers.indexOf(closer), 1);
  }, []);
}

/** Does what Esc does. Undefined if no dialog is open. */
export function topDialogCloser(): (() => void) | undefined {
  return closers.at(-1);
}
