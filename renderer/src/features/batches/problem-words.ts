import { countRefused, plural } from '@lull/core/internal/contract';
import type { Batch, ItemNoun } from '@lull/core/internal/contract';

/** Such as `2 files refused, 1 path left out`. */
export function describeProblems(found: Pick<Batch, 'problemCount' | 'refused'>, noun: ItemNoun): string {
  const refused = countRefused(found, noun);
  const others = found.problemCount - refused;
  return [
    refused > 0 && `${plural(refused, noun)} refused`,
    others > 0 && `${plural(others, 'path')} left out`,
  ]
    .filter(Boolean)
    .join(', ');
}
