import type { ItemNoun } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { placeholdersOf } from '../../editor/base/shell-words.ts';

export function Placeholders({ noun, hasColumns }: { noun: ItemNoun; hasColumns: boolean }): ReactNode {
  return (
    <dl aria-label="Placeholders" className="-mt-1.5 flex flex-wrap gap-x-3 gap-y-0.5 text-small text-muted">
      {Object.entries(placeholdersOf({ noun, hasColumns })).map(([placeholder, meaning]) => (
        <div key={placeholder} className="flex gap-1">
          <dt className="rounded bg-hover px-1 font-mono text-ink">{placeholder}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
