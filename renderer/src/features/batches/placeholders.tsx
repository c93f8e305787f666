import type { ReactNode } from 'react';

const PLACEHOLDERS = {
  '{}': 'the file',
  '{dir}': 'its folder',
  '{name}': 'its name',
  '{stem}': 'its name without the extension',
  '{rel}': 'its path within the chosen folder',
};

export function Placeholders(): ReactNode {
  return (
    <dl aria-label="Placeholders" className="-mt-1.5 flex flex-wrap gap-x-3 gap-y-0.5 text-small text-muted">
      {Object.entries(PLACEHOLDERS).map(([placeholder, meaning]) => (
        <div key={placeholder} className="flex gap-1">
          <dt className="rounded bg-hover px-1 font-mono text-ink">{placeholder}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
