import { toIso } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { countReady, pendingLanes } from '../../queue/store/backlog.ts';
import { recordCutDrains } from '../../queue/store/recovery-log.ts';

/** The drains that are running, stored so that the recovery after a crash can name them. */
export class OpenDrains {
  readonly #context: QueueContext;
  /** The rows of this process, including any that it could not remove. */
  readonly #own = new Set<number>();

  constructor({ context }: { context: QueueContext }) {
    this.#context = context;
  }

  /** Returns the function to call when the drain has ended. */
  open(queue: string | null): () => void {
    const { catalog, now } = this.#context;
    const insert = catalog.sql('INSERT INTO open_drains (queue, started_at) VALUES (?, ?)');
    const id = catalog.transact(() => Number(insert.run(queue, now()).lastInsertRowid));
    this.#own.add(id);
    return () => {
      catalog.transact(() => catalog.sql('DELETE FROM open_drains WHERE id = ?').run(id));
      this.#own.delete(id);
    };
  }

  /** Call after lost jobs have been reclaimed, so that they count as ready. */
  recover(recoveryId: number): void {
    const context = this.#context;
    const { catalog } = context;
    const cut = catalog
      .sql<{ id: number; queue: string | null; startedAt: number }>(
        'SELECT id, queue, started_at AS startedAt FROM open_drains ORDER BY id',
      )
      .all()
      .filter(({ id }) => !this.#own.has(id));
    if (cut.length === 0) return;
    catalog.transact(() => {
      for (const { id } of cut) catalog.sql('DELETE FROM open_drains WHERE id = ?').run(id);
      const lanes = pendingLanes(context);
      const kinds = [...new Set(lanes.map(({ kind }) => kind))];
      const queues = [...new Set(lanes.map(({ queue }) => queue))];
      const drains = cut.map(({ queue, startedAt }) => ({
        queue,
        startedAt: toIso(startedAt),
        remaining: countReady(context, queue === null ? queues : [queue], kinds),
      }));
      recordCutDrains(context, recoveryId, drains);
    });
  }
}
