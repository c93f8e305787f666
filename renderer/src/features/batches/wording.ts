import { formatCount, plural } from '@lull/core/internal/contract';
import type { BatchPreview } from '@lull/core/internal/contract';

type Counted = Pick<BatchPreview, 'matched' | 'toRun' | 'complete'>;

export function describeMatches({ matched, complete }: Counted): string {
  if (matched === 0) return complete ? 'No file matches' : 'No file matches so far';
  return `${complete ? '' : 'At least '}${plural(matched, 'file matches', 'files match')}`;
}

export function describeToRun({ matched, toRun, complete }: Counted): string {
  if (!complete) return 'The folder is large, so the rest is counted once the batch starts.';
  if (matched === 0) return 'Check the folder, and the patterns that include and leave out files.';
  if (toRun === matched) return 'Each file gets its own job. Subfolders are included.';
  return `${formatCount(toRun)} to run; ${formatCount(matched - toRun)} already done or in progress.`;
}
