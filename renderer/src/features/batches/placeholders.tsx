import type { ItemNoun } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';

const PLACEHOLDERS = {
  '{}': 'the file',
  '{dir}': 'its folder',
  '{name}': 'its name',
  '{stem}': 'its name without the extension',
  '{ext}': 'its extension',
  '{rel}': 'its path within the chosen folder',
  '{reldir}': 'the folder of that path',
};

const OF_LINES = {
  '{}': 'the line',
  '{name}': 'the last part of a path or address',
  '{stem}': 'that without its extension',
  '{ext}': 'its extension',
  '{dir}': 'what comes before it',
};

const OF_RESULTS = { '{out}': 'where to write its result' };

const OF_COLUMNS = { '{1}': 'the first column', '{2}': 'the second, and so on' };

export function Placeholders({ noun, hasColumns }: { noun: ItemNoun; hasColumns: boolean }): ReactNode {
  const shown = noun === 'file' ? PLACEHOLDERS : { ...OF_LINES, ...(hasColumns && OF_COLUMNS) };
  return (
    <dl aria-label="Placeholders" className="-mt-1.5 flex flex-wrap gap-x-3 gap-y-0.5 text-small text-muted">
      {Object.entries({ ...shown, ...OF_RESULTS }).map(([placeholder, meaning]) => (
        <div key={placeholder} className="flex gap-1">
          <dt className="rounded bg-hover px-1 font-mono text-ink">{placeholder}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
