import type { StoredEnding } from '../../queue/outcome.ts';
import { withNote } from '../output/with-note.ts';

/** Why a run's writes are not known to be on the disk. `failed`: the system reported that it could not write them. */
export interface FlushProblem {
  type: 'failed' | 'unconfirmed';
  path: string;
  cause: string;
}

/** What becomes of a success once its flush has ended. */
export function endingAfterFlush(ending: StoredEnding, problems: FlushProblem[]): StoredEnding {
  const problem = problems.find(({ type }) => type === 'failed') ?? problems[0];
  if (!problem) return ending;
  const { type, path, cause } = problem;
  if (type === 'unconfirmed')
    return withNote(ending, `Lull could not confirm that its writes to ${path} reached the disk: ${cause}`);
  const reason = `Its command succeeded, but its writes to ${path} could not be flushed to disk: ${cause}. Check the drive, then retry`;
  return { ...withNote(ending, reason), type: 'retry', cause: { code: 'flush' } };
}
