import type { Liveness, ProcessProbe } from '../../platform/process-probe.ts';
import type { QueueContext } from '../context.ts';

export interface OwnerState {
  liveness: Liveness;
  crashed: boolean;
}

/** The processes that claim jobs from a catalog, this one among them. */
export class Owners {
  readonly #context: QueueContext;
  readonly #probe: ProcessProbe;
  #id: number | null = null;

  constructor(context: QueueContext, probe: ProcessProbe) {
    this.#context = context;
    this.#probe = probe;
  }

  /** Null until it has signed in. */
  get id(): number | null {
    return this.#id;
  }

  /** Call outside a transaction, whose rollback would take the row away. */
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
   * For a host that has just taken the lock. An earlier one seems to be at work if its process lives on and it could
   * not sign out, or if this catalog is a copy from its time. Only a host has kept runs.
   */
  closeEarlierHosts(): void {
    const { catalog } = this.#context;
    const close = catalog.sql(`
      UPDATE owners SET closed = 1 WHERE id = ? AND (
        process = ?
        OR id IN (SELECT owner_id FROM runs INDEXED BY runs_open WHERE ended_at IS NULL AND kept))`);
    for (const [id, { liveness }] of this.survey())
      if (liveness === 'alive' && id !== this.#id) catalog.transact(() => close.run(id, this.#probe.self()));
  }

  survey(): Map<number, OwnerState> {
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

  /** Marks crashes as accounted for, and drops the owners that have left nothing open. */
  retire(surveyed: Map<number, OwnerState>): void {
    const { catalog } = this.#context;
    for (const [id, { crashed }] of surveyed) {
      if (crashed) catalog.sql('UPDATE owners SET closed = 1 WHERE id = ?').run(id);
    }
    const remove = `
      DELETE FROM owners WHERE closed = 1
        AND NOT EXISTS (SELECT 1 FROM runs INDEXED BY runs_open WHERE ended_at IS NULL AND owner_id = owners.id)`;
    catalog.sql(remove).run();
  }
}
