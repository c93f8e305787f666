import { plural } from '@lull/core/internal/contract';
import type { Batch, ItemNoun } from '@lull/core/internal/contract';

/** Such as `2 files refused, 1 path left out`. */
export function describeProblems(
  { problemCount, refused }: Pick<Batch, 'problemCount' | 'refused'>,
  noun: ItemNoun,
): string {
  const others = problemCount - refused;
  return [
    refused > 0 && `${plural(refused, noun)} refused`,
    others > 0 && `${plural(others, noun === 'line' ? noun : 'path')} left out`,
  ]
    .filter(Boolean)
    .join(', ');
}
