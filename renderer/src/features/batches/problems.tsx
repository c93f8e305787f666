import { formatCount } from '@lull/core/internal/contract';
import type { Batch, ItemNoun } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';
import { describeProblems } from './problem-words.ts';

export function Problems({
  problems,
  problemCount,
  refused,
  noun,
}: Pick<Batch, 'problems' | 'problemCount' | 'refused'> & { noun: ItemNoun }): ReactNode {
  if (problemCount === 0) return null;
  return (
    <details open={problemCount <= 3} className="rounded-md bg-warning-wash px-2.5 py-1.5">
      <summary className="rounded-xs font-medium text-warning">
        {describeProblems({ problemCount, refused }, noun)}
      </summary>
      {refused > 0 && <p className="mt-1">A {noun} is refused so that no result replaces another file.</p>}
      <ul aria-label="Problems" className="mt-1 flex flex-col gap-1 wrap-anywhere">
        {problems.map(({ path, message }, index) => (
          <li key={index}>
            <Code>{path}</Code> <span className="block text-muted">{message}</span>
          </li>
        ))}
        {problemCount > problems.length && (
          <li className="text-muted">And {formatCount(problemCount - problems.length)} more.</li>
        )}
      </ul>
    </details>
  );
}
