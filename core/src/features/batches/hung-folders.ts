import { whenMountAnswers } from '../../platform/user-files/hung-mounts.ts';
import { mountThatCanHang } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { pathOf } from './matcher.ts';
import type { BatchRow } from './store.ts';

/** A pattern for SQLite's GLOB: all that is on the mount, or just this folder if it only has a link into the mount. */
function patternFor({ spec }: BatchRow, rel: string, mount: string): string {
  const ancestors = ['', ...[...`${rel}/`.matchAll(/\//g)].map(({ index }) => rel.slice(0, index))];
  const top = ancestors.find((each) => mountThatCanHang(pathOf(spec, each)) === mount);
  if (top === '') return '*';
  return `${(top ?? rel).replace(/[*?[]/g, '[$&]')}/${top === undefined ? '' : '*'}`;
}

/** The folders that scans pass over until their mounts answer. They stay among the folders that are still to be read. */
export class HungFolders {
  readonly #context: QueueContext;
  readonly #onAnswer: () => void;
  /** For each batch, the mount of each pattern. */
  readonly #waits = new Map<number, Map<string, string>>();

  constructor(context: QueueContext, onAnswer: () => void) {
    this.#context = context;
    this.#onAnswer = onAnswer;
  }

  /** Each matches folders' paths with a slash added. */
  patternsOf(batchId: number): string[] {
    return [...(this.#waits.get(batchId)?.keys() ?? [])];
  }

  mountsOf(batchId: number): string[] {
    return [...new Set(this.#waits.get(batchId)?.values())];
  }

  add(batch: BatchRow, rel: string, mount: string): void {
    const waits = this.#waits.get(batch.id) ?? new Map<string, string>();
    const pattern = patternFor(batch, rel, mount);
    this.#waits.set(batch.id, waits.set(pattern, mount));
    void whenMountAnswers(mount).then(() => {
      waits.delete(pattern);
      if (waits.size === 0 && this.#waits.get(batch.id) === waits) this.#waits.delete(batch.id);
      this.#onAnswer();
    });
  }

  /** A new pass may have other folders. */
  forget(batchId: number): void {
    this.#waits.delete(batchId);
  }

  /** Stores the mounts that the batch waits for, inside the caller's transaction, so that every client can name them. */
  store(batchId: number): void {
    const { catalog } = this.#context;
    catalog.sql(`DELETE FROM batch_problems WHERE batch_id = ? AND code = 'hung'`).run(batchId);
    const add = `INSERT OR REPLACE INTO batch_problems (batch_id, path, code) SELECT id, ?, 'hung' FROM batches WHERE id = ?`;
    for (const mount of this.mountsOf(batchId)) catalog.sql(add).run(mount, batchId);
  }
}
