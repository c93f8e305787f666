// The rules for results know a folder's files and a list's lines only through `Inputs`.
import { isList, STORED_LINES } from '../../contract/index.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, statPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { judgeFile } from './filters.ts';
import { walkFolder } from './listing.ts';
import { toChunks } from './list-chunks.ts';
import { ListReading, readStored } from './list-reading.ts';
import type { ListInput } from './lists/receive.ts';
import { isOnList, listListIds } from './lists/store.ts';
import type { Maker } from './made-results.ts';
import { createMatcher, isMatched, pathOf, type Matcher } from './matcher.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import type { Inputs } from './result-rules.ts';

function folderInputs({ now }: QueueContext, matcher: Matcher): Inputs {
  return {
    areFiles: true,
    async find(rel) {
      const stats = await unlessUnreadable(statPath(pathOf(matcher, rel), BRIEFLY));
      if (stats?.type !== 'file' || !(await isMatched(matcher, rel))) return null;
      return judgeFile(matcher.filters, stats, now()).type === 'passes' ? 'taken' : 'filtered';
    },
    list: (skips) => walkFolder(matcher, skips),
  };
}

/** The files of a batch's folder, or the lines that it has stored. */
export function inputsOf(context: QueueContext, { id = 0, spec }: Maker, dataFolder: string): Inputs {
  if (!isList(spec)) return folderInputs(context, createMatcher(spec, dataFolder));
  return {
    areFiles: false,
    find: async (line) => (isOnList(context, id, line) ? 'taken' : null),
    async *list() {
      for (const page of readStored(context, listListIds(context, id))) yield* toChunks(spec, page);
    },
  };
}

/** The same for a batch as it would be once it has taken `input`. */
export function unsavedInputsOf(
  context: QueueContext,
  resolved: ResolvedBatch,
  input: ListInput,
  dataFolder: string,
): Inputs {
  const { spec, existing } = resolved;
  const stored = inputsOf(context, { id: existing?.id, spec }, dataFolder);
  if (!isList(spec) || (spec.from === STORED_LINES && !input.lines)) return stored;
  const keepsStored = spec.from === STORED_LINES && !input.dropOthers;
  return {
    areFiles: false,
    find: async (line) => (keepsStored ? stored.find(line) : null),
    async *list(skips) {
      yield* new ListReading(context, resolved, input).chunks();
      if (keepsStored) yield* stored.list(skips);
    },
  };
}
