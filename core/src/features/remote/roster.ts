import { DAY, SECOND, toIso, type RemoteWorker } from '../../contract/index.ts';
import type { Message } from './messages.ts';

const SILENT_AFTER_MS = 10 * SECOND;

type Heartbeat = Message<'heartbeat'>;

/** What an engine knows of one queue's workers. */
export class Roster {
  /** Of all the workers it has heard of. */
  longestLeaseMs: number | null = null;
  #heard = new Map<string, { heartbeat: Heartbeat; seenAt: number }>();

  /** Takes all the heartbeats that Redis holds, and answers with those that are news, each with the one before it. */
  update(heartbeats: Heartbeat[], now: number): { heartbeat: Heartbeat; before: Heartbeat | undefined }[] {
    const known = this.#heard;
    this.#heard = new Map();
    return heartbeats.flatMap((heartbeat) => {
      const before = known.get(heartbeat.id);
      const isNews = !before || heartbeat.beat > before.heartbeat.beat;
      // Only a first sighting goes by the worker's own clock.
      this.#heard.set(
        heartbeat.id,
        isNews ? { heartbeat, seenAt: before ? now : Math.min(heartbeat.at, now) } : before,
      );
      this.longestLeaseMs = Math.max(this.longestLeaseMs ?? 0, heartbeat.leaseMs);
      return isNews ? [{ heartbeat, before: before?.heartbeat }] : [];
    });
  }

  /** Of the runs that the workers last said they had. */
  tokens(): string[] {
    return [...this.#heard.values()].flatMap(({ heartbeat }) => heartbeat.running.map(({ token }) => token));
  }

  longGone(now: number): string[] {
    return [...this.#heard].filter(([, { seenAt }]) => now - seenAt > DAY).map(([id]) => id);
  }

  list(now: number): RemoteWorker[] {
    return [...this.#heard.values()]
      .map(({ heartbeat: { id, name, running, slots, load, stopping }, seenAt }): RemoteWorker => {
        const state = now - seenAt > SILENT_AFTER_MS ? 'silent' : stopping ? 'stopping' : 'working';
        return {
          id,
          name,
          state,
          running: state === 'silent' ? 0 : running.length,
          slots,
          load,
          seenAt: toIso(seenAt),
        };
      })
      .sort((a, b) => a.name.localeCompare(b.name) || b.seenAt.localeCompare(a.seenAt));
  }
}
