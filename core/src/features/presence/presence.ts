import { Catalog } from '../../catalog/catalog.ts';
import type { AbsenceCause } from '../../contract/index.ts';
import type { ProcessProbe } from '../../platform/process-probe.ts';
import type { QueueContext } from '../../queue/context.ts';
import { releaseStranded } from '../../queue/store/job-actions.ts';
import { FeatureRuntime } from '../feature.ts';
import { sleepDetected } from './events.ts';

const KEPT_SPANS = 10_000;
const SUSPEND_WITHIN_MS = 30_000;
const SHORTEST_SLEEP_MS = 2500;

/** Lull was not up after `from`, until and including `to`. */
export interface Gap {
  cause: AbsenceCause;
  from: number;
  to: number;
}

interface Span {
  id: number;
  from: number;
  to: number;
  ended: AbsenceCause | null;
  process: string;
}

const SPANS = 'SELECT id, up_from AS "from", up_to AS "to", ended, process FROM presence';

/** Records that Lull stopped on purpose, so that the gap which follows is not counted as a crash. */
export function markStopped(catalog: Catalog): void {
  catalog.sql(`UPDATE presence SET ended = 'stopped' WHERE ended IS NULL`).run();
}

/** The stored record of when Lull was up. Gaps are known from its heartbeat; the system's events are only hints. */
export class Presence {
  readonly #context: QueueContext;
  readonly #probe: ProcessProbe;
  readonly #longestSilenceMs: number;
  #beatAt: number | null = null;
  #suspendedAt: number | null = null;

  constructor({ context, processes, tickMs }: FeatureRuntime) {
    this.#context = context;
    this.#probe = processes;
    this.#longestSilenceMs = 3 * tickMs;
  }

  /** Notes that Lull is up, and closes the gap since it last was. Call outside a transaction. */
  beat(): void {
    const before = this.#beatAt;
    // After a suspend, even a silence too short for the heartbeat to notice is a sleep.
    const suspended =
      before !== null &&
      this.#suspendedAt !== null &&
      Math.abs(before - this.#suspendedAt) < SUSPEND_WITHIN_MS;
    const longestSilenceMs = suspended ? SHORTEST_SLEEP_MS : this.#longestSilenceMs;
    // Set first: on a full disk the beats fail, and that must not look like a sleep once there is room.
    const now = (this.#beatAt = this.#context.now());
    const slept = before !== null && now - before > longestSilenceMs;
    if (slept) this.#suspendedAt = null;
    if (slept) this.#context.catalog.emit(sleepDetected, { since: before });
    this.#context.catalog.transact(() => this.#record(now, before === null || slept, longestSilenceMs));
  }

  /** Beats unless it has done so within a second. */
  touch(): void {
    if (this.#beatAt === null || Math.abs(this.#context.now() - this.#beatAt) >= 1000) this.beat();
  }

  suspend(): void {
    this.beat();
    this.#suspendedAt = this.#beatAt;
  }

  resume(): void {
    this.beat();
    this.#suspendedAt = null;
  }

  stop(): void {
    if (this.#beatAt === null) return;

    this.beat();
    const { catalog } = this.#context;
    catalog.transact(() => markStopped(catalog));
  }

  /** When the record begins. */
  since(): number | null {
    return this.#context.catalog.number('SELECT min(up_from) AS value FROM presence');
  }

  /** The gaps that reach into a stretch of time, oldest first and uncut. Before its record, Lull was stopped. */
  gaps(from: number, to: number): Gap[] {
    const spans = this.#context.catalog
      .sql<Span>(
        `${SPANS} WHERE up_from >= coalesce((SELECT max(up_from) FROM presence WHERE up_from < ?), 0) ORDER BY up_from, id`,
      )
      .all(from);
    const now = this.#context.now();
    const gaps: Gap[] = [{ cause: 'stopped', from: -Infinity, to: spans[0]?.from ?? now }];
    for (const [index, span] of spans.entries()) {
      const cause = span.ended ?? this.#silenceOf(span, now, this.#longestSilenceMs);
      if (cause) gaps.push({ cause, from: span.to, to: spans[index + 1]?.from ?? now });
    }
    return gaps.filter((gap) => gap.to > gap.from && gap.to >= from && gap.from < to);
  }

  #silenceOf(span: Span, now: number, longestSilenceMs: number): AbsenceCause | null {
    const liveness = span.process === this.#probe.self() ? 'alive' : this.#probe.check(span.process);
    if (liveness === 'dead' || liveness === 'rebooted') return 'crashed';
    if (now - span.to <= longestSilenceMs) return null;
    return liveness === 'alive' ? 'asleep' : 'crashed';
  }

  #record(now: number, mayHaveBeenAway: boolean, longestSilenceMs: number): void {
    const { catalog } = this.#context;
    const latestSign = `
      SELECT max(coalesce((SELECT up_to FROM presence ORDER BY up_from DESC LIMIT 1), 0),
                 coalesce((SELECT created_at FROM jobs ORDER BY id DESC LIMIT 1), 0)) AS value`;
    if ((catalog.number(latestSign) ?? 0) > now) releaseStranded(this.#context);
    // After the clock was set back, the record of times still to come is void.
    catalog.sql('DELETE FROM presence WHERE up_from > ?').run(now);
    const last = catalog.sql<Span>(`${SPANS} ORDER BY up_from DESC, id DESC LIMIT 1`).get();
    const ended =
      last && (last.ended ?? (mayHaveBeenAway ? this.#silenceOf(last, now, longestSilenceMs) : null));
    if (last && (!ended || last.to > now)) {
      catalog
        .sql('UPDATE presence SET up_to = ?, ended = NULL, process = ? WHERE id = ?')
        .run(now, this.#probe.self(), last.id);
      return;
    }
    if (last) catalog.sql('UPDATE presence SET ended = ? WHERE id = ?').run(ended, last.id);
    catalog
      .sql('INSERT INTO presence (up_from, up_to, process) VALUES (?, ?, ?)')
      .run(now, now, this.#probe.self());
    catalog.sql('DELETE FROM presence WHERE id <= last_insert_rowid() - ?').run(KEPT_SPANS);
    catalog.mark('presence');
  }
}
