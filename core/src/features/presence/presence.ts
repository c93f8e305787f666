import type { Catalog } from '../../catalog/catalog.ts';
import type { AbsenceCause } from '../../contract/index.ts';
import type { ProcessProbe } from '../../platform/process-probe.ts';
import type { QueueContext } from '../../queue/context.ts';
import { resetFutureStartTimes } from '../../queue/store/start-times.ts';
import type { FeatureRuntime } from '../feature.ts';
import { clockSetBack, sleepDetected } from './events.ts';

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

/** The time of the latest heartbeat. */
export function lastHeartbeat(catalog: Catalog): number | null {
  return catalog.number('SELECT up_to AS value FROM presence ORDER BY up_from DESC LIMIT 1');
}

/** Records when Lull was running. Gaps come from the heartbeat, since the system's sleep events are unreliable. */
export class Presence {
  readonly #context: QueueContext;
  readonly #probe: ProcessProbe;
  readonly #maxBeatGapMs: number;
  #beatAt: number | null = null;
  #suspendedAt: number | null = null;
  /** When Lull started or woke, until a heartbeat has recorded that. Otherwise one failed write would erase the gap. */
  #returnedAt: number | null = null;

  constructor({ context, processes, tickMs }: FeatureRuntime) {
    this.#context = context;
    this.#probe = processes;
    this.#maxBeatGapMs = 3 * tickMs;
  }

  /** Records a heartbeat, which ends any gap since the last one. Call outside a transaction. */
  beat(): void {
    const before = this.#beatAt;
    // After a suspend event, even a gap that is normally too short to count is a sleep.
    const suspended =
      before !== null &&
      this.#suspendedAt !== null &&
      Math.abs(before - this.#suspendedAt) < SUSPEND_WITHIN_MS;
    const maxBeatGapMs = suspended ? SHORTEST_SLEEP_MS : this.#maxBeatGapMs;
    // Set before the write: heartbeats fail on a full disk, and that must not look like a sleep afterwards.
    const now = (this.#beatAt = this.#context.now());
    const slept = before !== null && now - before > maxBeatGapMs;
    if (slept) this.#suspendedAt = null;
    if (slept || before === null) this.#returnedAt = now;
    if (slept) this.#context.catalog.emit(sleepDetected, { since: before });
    this.#context.catalog.transact(() => this.#record(now, this.#returnedAt, maxBeatGapMs));
    this.#returnedAt = null;
  }

  /** Records a heartbeat, unless there was one in the last second. */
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

  /** When the first recorded span starts. */
  since(): number | null {
    return this.#context.catalog.number('SELECT min(up_from) AS value FROM presence');
  }

  /** Nothing is known of the time before this, since its spans have been removed. -Infinity if none has. */
  knownFrom(): number {
    const isWhole = (this.#context.catalog.number('SELECT min(id) AS value FROM presence') ?? 1) === 1;
    return isWhole ? -Infinity : (this.since() ?? -Infinity);
  }

  /** The gaps that overlap a time range, oldest first and not clipped to it. Before the first span, Lull was stopped. */
  gaps(from: number, to: number): Gap[] {
    const spans = this.#context.catalog
      .sql<Span>(
        `${SPANS} WHERE up_from >= coalesce((SELECT max(up_from) FROM presence WHERE up_from < ?), 0) ORDER BY up_from, id`,
      )
      .all(from);
    const now = this.#context.now();
    const gaps: Gap[] = [{ cause: 'stopped', from: -Infinity, to: spans[0]?.from ?? now }];
    for (const [index, span] of spans.entries()) {
      const cause = span.ended ?? this.#causeOfGapAfter(span, now, this.#maxBeatGapMs);
      if (cause) gaps.push({ cause, from: span.to, to: spans[index + 1]?.from ?? now });
    }
    return gaps.filter((gap) => gap.to > gap.from && gap.to >= from && gap.from < to);
  }

  /** Why a span that was never closed has had no heartbeat since. Null if it is still current. */
  #causeOfGapAfter(span: Span, now: number, maxBeatGapMs: number): AbsenceCause | null {
    const liveness = span.process === this.#probe.self() ? 'alive' : this.#probe.check(span.process);
    if (liveness === 'dead' || liveness === 'rebooted') return 'crashed';
    if (now - span.to <= maxBeatGapMs) return null;
    return liveness === 'alive' ? 'asleep' : 'crashed';
  }

  #record(now: number, returnedAt: number | null, maxBeatGapMs: number): void {
    const { catalog } = this.#context;
    const mayHaveBeenAway = returnedAt !== null;
    const latestStoredTime = `
      SELECT max(coalesce((SELECT up_to FROM presence ORDER BY up_from DESC LIMIT 1), 0),
                 coalesce((SELECT created_at FROM jobs ORDER BY id DESC LIMIT 1), 0)) AS value`;
    const isSetBack = (catalog.number(latestStoredTime) ?? 0) > now;
    // A start may have been moved with no engine running, which only the journal shows.
    const latestChange = catalog.number('SELECT at AS value FROM journal ORDER BY id DESC LIMIT 1') ?? 0;
    if (isSetBack || latestChange > now) resetFutureStartTimes(this.#context);
    // A command that ran with no engine leaves no heartbeat to compare with.
    if (isSetBack || mayHaveBeenAway) catalog.emit(clockSetBack, { now });
    // After the clock was set back, spans that start in the future are invalid.
    catalog.sql('DELETE FROM presence WHERE up_from > ?').run(now);
    const last = catalog.sql<Span>(`${SPANS} ORDER BY up_from DESC, id DESC LIMIT 1`).get();
    const upFrom = Math.min(now, Math.max(returnedAt ?? now, last?.to ?? 0));
    const ended =
      last && (last.ended ?? (mayHaveBeenAway ? this.#causeOfGapAfter(last, upFrom, maxBeatGapMs) : null));
    if (last && (!ended || last.to > now)) {
      catalog
        .sql('UPDATE presence SET up_to = ?, ended = NULL, process = ? WHERE id = ?')
        .run(now, this.#probe.self(), last.id);
      return;
    }
    if (last) catalog.sql('UPDATE presence SET ended = ? WHERE id = ?').run(ended, last.id);
    catalog
      .sql('INSERT INTO presence (up_from, up_to, process) VALUES (?, ?, ?)')
      .run(upFrom, now, this.#probe.self());
    catalog.sql('DELETE FROM presence WHERE id <= last_insert_rowid() - ?').run(KEPT_SPANS);
    catalog.mark('presence');
  }
}
