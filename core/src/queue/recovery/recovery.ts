import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError, type Recovery, type RecoveryCause } from '../../contract/index.ts';
import { findOrphans, rescue, type QueueParts } from './orphans.ts';
import { reap } from './reap.ts';
import { closeRecovery, openRecovery, readRecovery } from '../store/recovery-log.ts';

const SLICE = 32;

/** Runs recoveries, one at a time. Each is safe at any moment, and is stored however it ends. */
export class Recoverer {
  readonly #parts: QueueParts;

  #latest: Promise<unknown> = Promise.resolve();
  #underway: number | null = null;

  constructor(parts: QueueParts) {
    this.#parts = parts;
  }

  get underway(): number | null {
    return this.#underway;
  }

  /** Resolves when no recovery asked for so far is still going. */
  get quiet(): Promise<unknown> {
    return this.#latest;
  }

  recover(cause: RecoveryCause, attends = true): Promise<Recovery> {
    const recovery = this.#latest.then(() => this.#run(cause, attends));
    this.#latest = recovery.catch(() => {});
    return recovery;
  }

  async #run(cause: RecoveryCause, attends: boolean): Promise<Recovery> {
    const { context, handlers, owners, runner } = this.#parts;
    runner.renewLeases();
    const surveyed = owners.survey();
    const afterCrash = [...surveyed.values()].some((owner) => owner.crashed);
    const recoveryId = context.catalog.transact(() => openRecovery(context, cause, afterCrash));
    this.#underway = recoveryId;

    let error = null as string | null;
    // Jobs come first, so that a step which ended in time is known before its workflow's deadline is judged.
    for (const part of [
      () => this.#rescueAll(recoveryId, attends),
      () => reap(context, handlers, recoveryId),
      ...context.policies.map((policy) => async () => policy.recover?.(recoveryId)),
    ]) {
      await part().catch((thrown: unknown) => (error ??= describeError(thrown)));
    }
    this.#underway = null;
    context.catalog.transact(() => {
      closeRecovery(context, recoveryId, error);
      if (error === null) owners.retire(surveyed);
    });
    return readRecovery(context, recoveryId);
  }

  /** Orphans go side by side, as each may wait seconds for its processes to end. One that fails holds up no other. */
  async #rescueAll(recoveryId: number, attends: boolean): Promise<void> {
    const orphans = findOrphans(this.#parts);
    const failures: unknown[] = [];
    for (let from = 0; from < orphans.length; from += SLICE) {
      const results = await Promise.allSettled(
        orphans
          .slice(from, from + SLICE)
          .map((orphan) => rescue(this.#parts, orphan, { recoveryId, attends })),
      );
      failures.push(...results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : [])));
      await nextTurn();
    }
    if (failures.length > 0) throw failures[0];
  }
}
