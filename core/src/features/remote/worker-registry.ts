import { DAY, SECOND, toIso, type RemoteWorker } from '../../contract/index.ts';
import { FIRST_LEVEL, WORKER_LEVEL } from './levels.ts';
import type { Message } from './messages.ts';

const SILENT_AFTER_MS = 10 * SECOND;

type Heartbeat = Message<'heartbeat'>;

interface Sighting {
  heartbeat: Heartbeat;
  /** When this engine first read the heartbeat. */
  readAt: number;
  /** For the first heartbeat read, which may be old, the worker's own time. It is only shown. */
  seenAt: number;
  /** How far the worker's clock is ahead. 0 until two heartbeats in a row have shown more than a delay can explain. */
  aheadMs: number;
}

function sightingOf(heartbeat: Heartbeat, before: Sighting | undefined, now: number): Sighting {
  if (!before) return { heartbeat, readAt: now, seenAt: Math.min(heartbeat.at, now), aheadMs: 0 };
  const gapMs = heartbeat.at - now;
  // After a pause in reading, a new heartbeat can still be an old one.
  const isRecent = Math.abs(now - before.readAt) < SILENT_AFTER_MS;
  const measured = Math.abs(gapMs) > SILENT_AFTER_MS ? gapMs : 0;
  return { heartbeat, readAt: now, seenAt: now, aheadMs: isRecent ? measured : before.aheadMs };
}

/** One queue's workers, as their heartbeats describe them. */
export class WorkerRegistry {
  /** The longest lease of any worker seen so far. */
  longestLeaseMs: number | null = null;
  #workers = new Map<string, Sighting>();

  /** Takes every heartbeat that Redis holds. Returns the new ones, each with the previous one of its worker. */
  update(heartbeats: Heartbeat[], now: number): { heartbeat: Heartbeat; before: Heartbeat | undefined }[] {
    const known = this.#workers;
    this.#workers = new Map();
    return heartbeats.flatMap((heartbeat) => {
      const before = known.get(heartbeat.id);
      const isFresh = !before || heartbeat.beat > before.heartbeat.beat;
      this.#workers.set(heartbeat.id, isFresh ? sightingOf(heartbeat, before, now) : before);
      this.longestLeaseMs = Math.max(this.longestLeaseMs ?? 0, heartbeat.leaseMs);
      return isFresh ? [{ heartbeat, before: before?.heartbeat }] : [];
    });
  }

  /** The tokens of the runs in the workers' latest heartbeats. */
  tokens(): string[] {
    return [...this.#workers.values()].flatMap(({ heartbeat }) =>
      heartbeat.running.map(({ token }) => token),
    );
  }

  skews(): Message<'skew'>[] {
    return [...this.#workers].flatMap(([workerId, { aheadMs }]) =>
      aheadMs === 0 ? [] : [{ workerId, aheadMs }],
    );
  }

  /** How far the clock of the latest worker with this name is ahead. */
  aheadMsOf(name: string): number {
    const named = [...this.#workers.values()].filter(({ heartbeat }) => heartbeat.name === name);
    return named.sort((a, b) => b.seenAt - a.seenAt)[0]?.aheadMs ?? 0;
  }

  /** The highest level of the workers that take jobs now. Null if there are none. */
  highestLevel(now: number): number | null {
    const levels = [...this.#workers.values()].flatMap(({ heartbeat, seenAt }) =>
      heartbeat.stopping || now - seenAt > SILENT_AFTER_MS ? [] : [heartbeat.level ?? FIRST_LEVEL],
    );
    return levels.length > 0 ? Math.max(...levels) : null;
  }

  expired(now: number): string[] {
    return [...this.#workers].filter(([, { readAt }]) => now - readAt > DAY).map(([id]) => id);
  }

  list(now: number): RemoteWorker[] {
    return [...this.#workers.values()]
      .map(({ heartbeat, seenAt, aheadMs }): RemoteWorker => {
        const { id, name, slots, load, stopping } = heartbeat;
        const state = now - seenAt > SILENT_AFTER_MS ? 'silent' : stopping ? 'stopping' : 'working';
        const running = state === 'silent' ? 0 : heartbeat.running.length;
        const outdated = (heartbeat.level ?? FIRST_LEVEL) < WORKER_LEVEL;
        return {
          id,
          name,
          state,
          running,
          slots,
          load,
          seenAt: toIso(seenAt),
          outdated,
          clockAheadMs: aheadMs,
        };
      })
      .sort((a, b) => a.name.localeCompare(b.name) || b.seenAt.localeCompare(a.seenAt));
  }
}
