import { DAY, SECOND, toIso, type RemoteWorker } from '../../contract/index.ts';
import type { Message } from './messages.ts';

const SILENT_AFTER_MS = 10 * SECOND;

type Heartbeat = Message<'heartbeat'>;

/** One queue's workers, as their heartbeats describe them. */
export class WorkerRegistry {
  /** The longest lease of any worker seen so far. */
  longestLeaseMs: number | null = null;
  #workers = new Map<string, { heartbeat: Heartbeat; seenAt: number }>();

  /** Takes every heartbeat that Redis holds. Returns the new ones, each with the previous one of its worker. */
  update(heartbeats: Heartbeat[], now: number): { heartbeat: Heartbeat; before: Heartbeat | undefined }[] {
    const known = this.#workers;
    this.#workers = new Map();
    return heartbeats.flatMap((heartbeat) => {
      const before = known.get(heartbeat.id);
      const isFresh = !before || heartbeat.beat > before.heartbeat.beat;
      // A worker's clock may be wrong, so it is used only for the first heartbeat seen.
      const seenAt = before ? now : Math.min(heartbeat.at, now);
      this.#workers.set(heartbeat.id, isFresh ? { heartbeat, seenAt } : before);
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

  expired(now: number): string[] {
    return [...this.#workers].filter(([, { seenAt }]) => now - seenAt > DAY).map(([id]) => id);
  }

  list(now: number): RemoteWorker[] {
    return [...this.#workers.values()]
      .map(({ heartbeat, seenAt }): RemoteWorker => {
        const { id, name, slots, load, stopping } = heartbeat;
        const state = now - seenAt > SILENT_AFTER_MS ? 'silent' : stopping ? 'stopping' : 'working';
        const running = state === 'silent' ? 0 : heartbeat.running.length;
        return { id, name, state, running, slots, load, seenAt: toIso(seenAt) };
      })
      .sort((a, b) => a.name.localeCompare(b.name) || b.seenAt.localeCompare(a.seenAt));
  }
}
