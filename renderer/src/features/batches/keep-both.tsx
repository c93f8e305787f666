import { plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import type { Binding } from '../../ui/form.tsx';
import { keepingEndings } from './result-draft.ts';

/** Offered when `sharing` files would have one result, and their own endings can tell the results apart. */
export function KeepBoth({ sharing, name }: { sharing: number; name: Binding<string> }): ReactNode {
  const kept = keepingEndings(name.value);
  if (sharing === 0 || kept === null) return null;
  return (
    <div className="flex items-start gap-3">
      <p className="flex-1 text-small text-muted">
        {plural(sharing, 'result')} would get the name of another. Keep both leaves the original’s ending in
        the name of every result, as in clip.mov.mp4.
      </p>
      <Button onPress={() => name.onChange(kept)}>Keep both</Button>
    </div>
  );
}
