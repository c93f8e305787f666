import type { Liveness, ProcessProbe } from '../../platform/process-probe.ts';
import type { QueueContext } from '../context.ts';

export interface OwnerState {
  liveness: Liveness;
  crashed: boolean;
}

/** The processes that claim jobs from a catalog, including this one. */
export class Owners {
  readonly #context: QueueContext;
  readonly #probe: ProcessProbe;
  #id: number | null = null;

  constructor(context: QueueContext, probe: ProcessProbe) {
    this.#context = context;
    this.#probe = probe;
  }

  /** This process's id as an owner. Null until `register` is called. */
  get id(): number | null {
    return this.#id;
  }

  /** Call outside a transaction: a rollback would remove the row, while its id stayed cached here. */
  register(): number {
    const { catalog } = this.#context;
    this.#id ??= catalog.transact(() =>
      Number(catalog.sql('INSERT INTO owners (process) VALUES (?)').run(this.#probe.self()).lastInsertRowid),
    );
    return this.#id;
  }

  markClosed(): void {
    const { catalog } = this.#context;
    if (this.#id === null) return;
    catalog.transact(() => catalog.sql('UPDATE owners SET closed = 1 WHERE id = ?').run(this.#id));
  }

  /**
   * For a host that has just taken the lock. An earlier host looks alive if its process is still running and could not
   * mark itself closed, or if this catalog was copied while it ran. Only a host has kept runs.
   */
  closeEarlierHosts(): void {
    const { catalog } = this.#context;
    const close = catalog.sql(`
      UPDATE owners SET closed = 1 WHERE id = ? AND (
        process = ?
        OR id IN (SELECT owner_id FROM runs INDEXED BY runs_open WHERE ended_at IS NULL AND kept))`);
    for (const [id, { liveness }] of this.checkAll())
      if (liveness === 'alive' && id !== this.#id) catalog.transact(() => close.run(id, this.#probe.self()));
  }

  checkAll(): Map<number, OwnerState> {
    const rows = this.#context.catalog
      .sql<{ id: number; process: string; closed: number }>('SELECT id, process, closed FROM owners')
      .all();
    return new Map(
      rows.map(({ id, process, closed }) => {
        const seen = id === this.#id ? 'alive' : this.#probe.check(process);
        const gone = seen === 'dead' || seen === 'rebooted';
        return [id, { liveness: closed && !gone ? 'dead' : seen, crashed: gone && !closed }];
      }),
    );
  }

  /** Marks crashed owners as closed, and deletes the closed owners that have no open run. */
  removeClosed(ownerStates: Map<number, OwnerState>): void {
    const { catalog } = this.#context;
    for (const [id, { crashed }] of ownerStates) {
      if (crashed) catalog.sql('UPDATE owners SET closed = 1 WHERE id = ?').run(id);
    }
    const remove = `
      DELETE FROM owners WHERE closed = 1
        AND NOT EXISTS (SELECT 1 FROM runs INDEXED BY runs_open WHERE ended_at IS NULL AND owner_id = owners.id)`;
    catalog.sql(remove).run();
  }
}
