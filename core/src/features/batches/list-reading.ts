import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isList, LullError, STORED_LINES, type ListLine } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { FolderChunk } from './listing.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import { toChunks } from './list-chunks.ts';
import { openList, type ListInput } from './lists/receive.ts';
import {
  listListIds,
  NO_LINES,
  readPage,
  requireLooseList,
  withPiece,
  type ListFacts,
} from './lists/store.ts';

const WAITING = `SELECT rel FROM batch_files WHERE batch_id = ? AND state = 'pending'`;

/** Keeps memory to a few bytes for each line, however long. */
const digestOf = (line: string): string => hash('sha1', line, 'base64');

export function* readStored(context: QueueContext, listIds: number[]): Generator<ListLine[]> {
  for (const id of listIds)
    for (
      let page = readPage(context, id, 0);
      page.length > 0;
      page = readPage(context, id, page.at(-1)?.number ?? 0)
    )
      yield page;
}

/** Refuses lines for a batch that stores none, and a new batch that would store them and is given none. */
export function requireLines({ spec, existing }: ResolvedBatch, { lines }: ListInput): void {
  if (lines && spec.from !== STORED_LINES)
    throw new LullError(
      'invalid',
      'Only a batch that stores its list can be given lines.',
      'Give "-" as its list.',
    );
  if (spec.from !== STORED_LINES || lines || (existing && existing.state !== 'trial')) return;
  throw new LullError('invalid', 'The batch has no list.', 'Give its lines, or the file that holds them.');
}

/** Reads the list that a batch would take, and stores nothing. */
export class ListReading {
  /** Of the lines that have been read so far. */
  facts: ListFacts = NO_LINES;
  readonly #context: QueueContext;
  readonly #batch: ResolvedBatch;
  readonly #input: ListInput;
  readonly #seen = new Set<string>();

  constructor(context: QueueContext, batch: ResolvedBatch, input: ListInput) {
    this.#context = context;
    this.#batch = batch;
    this.#input = input;
  }

  async *chunks(): AsyncGenerator<FolderChunk> {
    const { spec, existing } = this.#batch;
    const { lines } = this.#input;
    const given = openList(spec, lines);
    if (lines && 'sent' in lines) {
      this.facts = requireLooseList(this.#context, lines.sent);
      for (const page of readStored(this.#context, [lines.sent])) {
        if (this.#input.dropOthers) for (const { text } of page) this.#seen.add(digestOf(text));
        yield* toChunks(spec, page);
        await nextTurn();
      }
      return;
    }
    for await (const piece of given ??
      readStored(this.#context, listListIds(this.#context, existing?.id ?? 0))) {
      const fresh = piece.filter(({ text }) => this.#seen.size < this.#seen.add(digestOf(text)).size);
      this.facts = withPiece(this.facts, piece, fresh.length);
      yield* toChunks(spec, fresh);
      await nextTurn();
    }
  }

  /** Once the whole list has been read: how many waiting lines would leave the batch. */
  countToDrop(): number {
    const { spec, existing } = this.#batch;
    const { lines, dropOthers } = this.#input;
    if (!existing || (spec.from === STORED_LINES && !(lines && dropOthers))) return 0;
    let count = 0;
    for (const { rel } of this.#context.catalog.sql<{ rel: string }>(WAITING).iterate(existing.id))
      if (!this.#seen.has(digestOf(rel))) count += 1;
    return count;
  }
}

/** Undefined for a folder. */
export function openListReading(
  context: QueueContext,
  batch: ResolvedBatch,
  input: ListInput,
): ListReading | undefined {
  requireLines(batch, input);
  return isList(batch.spec) ? new ListReading(context, batch, input) : undefined;
}
