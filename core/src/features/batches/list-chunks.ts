// A scan, a preview and a trial take a list's lines by the rule that they have for files.
import type { BatchSpec, ListLine } from '../../contract/index.ts';
import type { FileFacts } from '../../platform/user-files/operations.ts';
import type { QueueContext } from '../../queue/context.ts';
import { lastColumnIn, splitColumns } from '../../tasks/command/line-parts.ts';
import { fillRequest } from '../../tasks/http/line-request.ts';
import type { FolderChunk } from './listing.ts';
import type { Matcher } from './matcher.ts';
import { problemAtLine, type LineProblem } from './problems.ts';
import type { BatchRow } from './store.ts';
import { isOnList } from './lists/store.ts';

const CHUNK_SIZE = 250;

/** A line never counts as changed, even if it names a file. */
const NEVER_CHANGES: FileFacts = {
  type: 'file',
  size: 0,
  mtimeMs: 0,
  ctimeMs: 0,
  birthtimeMs: 0,
  ino: 0,
  dev: 0,
  mode: 0,
  nlink: 1,
};

/** Returns a function that says why a line can get no job. An empty word for a missing column could name another file. */
export function createLineCheck({ colsep, job }: BatchSpec): (line: string) => LineProblem | undefined {
  const { command = [], http, out = [], expect = [] } = job;
  const columns =
    colsep === undefined ? 0 : lastColumnIn([command, http?.url ?? [], http?.body ?? [], out, expect].flat());
  return (line) => {
    if (splitColumns({ line, colsep }).length < columns) return 'few-columns';
    return http && !fillRequest(http, { line, colsep }) ? 'not-address' : undefined;
  };
}

export function* toChunks(spec: BatchSpec, lines: ListLine[]): Generator<FolderChunk> {
  const check = createLineCheck(spec);
  for (let from = 0; from < lines.length; from += CHUNK_SIZE) {
    const chunk: FolderChunk = { files: [], folders: [], problems: [], hungMount: null };
    for (const { number, text: line } of lines.slice(from, from + CHUNK_SIZE)) {
      const code = check(line);
      if (code) chunk.problems.push(problemAtLine(number, code, line));
      else chunk.files.push({ rel: line, stats: NEVER_CHANGES, isLink: false });
    }
    yield chunk;
  }
}

/** Matches the lines that are on the batch's list, and that can get a job. */
export function createListMatcher(context: QueueContext, { id, spec }: BatchRow): Matcher {
  const check = createLineCheck(spec);
  return {
    folder: spec.folder,
    filters: {},
    matchesFolder: async () => true,
    matchesFile: async (line) => isOnList(context, id, line) && !check(line),
  };
}
