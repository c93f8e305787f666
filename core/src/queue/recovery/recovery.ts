import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError, type Recovery, type RecoveryCause } from '../../contract/index.ts';
import { findOrphans, recoverOrphan, type Orphan, type QueueParts } from './orphans.ts';
import { reap } from './reap.ts';
import { closeRecovery, openRecovery, readRecovery } from '../store/recovery-log.ts';

const SLICE = 32;

/** Runs recoveries, one at a time. A recovery is safe to run at any moment, and is recorded even if it fails. */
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

  /** Resolves when every recovery requested so far has finished. */
  get finished(): Promise<unknown> {
    return this.#latest;
  }

  recover(cause: RecoveryCause, monitors = true): Promise<Recovery> {
    const recovery = this.#latest.then(() => this.#run(cause, monitors));
    this.#latest = recovery.catch(() => {});
    return recovery;
  }

  async #run(cause: RecoveryCause, monitors: boolean): Promise<Recovery> {
    const { context, handlers, owners, runner } = this.#parts;
    runner.renewLeases();
    const ownerStates = owners.checkAll();
    const afterCrash = [...ownerStates.values()].some((owner) => owner.crashed);
    const recoveryId = context.catalog.transact(() => openRecovery(context, cause, afterCrash));
    this.#underway = recoveryId;

    let error = null as string | null;
    // Jobs are recovered first. Otherwise a workflow could time out although its step had ended in time.
    for (const part of [
      () => this.#recoverOrphans(recoveryId, cause, monitors),
      () => reap(context, handlers, recoveryId),
      ...context.policies.map((policy) => async () => policy.recover?.(recoveryId)),
    ]) {
      await part().catch((thrown: unknown) => (error ??= describeError(thrown)));
    }
    this.#underway = null;
    context.catalog.transact(() => {
      closeRecovery(context, recoveryId, error);
      if (error === null) owners.removeClosed(ownerStates);
    });
    return readRecovery(context, recoveryId);
  }

  /**
   * Runs concurrently, since each orphan may wait seconds for its processes to end. One failure does not stop the rest.
   */
  async #recoverOrphans(recoveryId: number, cause: RecoveryCause, monitors: boolean): Promise<void> {
    const orphans = findOrphans(this.#parts);
    const failures: unknown[] = [];
    const unadoptedQueues: string[] = [];
    const recover = (orphan: Orphan): Promise<void> =>
      recoverOrphan(this.#parts, orphan, { recoveryId, monitors }).catch((error: unknown) => {
        failures.push(error);
        if (orphan.run.kept) unadoptedQueues.push(orphan.run.queue);
      });
    for (let from = 0; from < orphans.length; from += SLICE) {
      await Promise.all(orphans.slice(from, from + SLICE).map(recover));
      await nextTurn();
    }
    // Their commands may still be running. The host tries again, and until then must start no others in their place.
    if (cause === 'start') this.#parts.runner.reserveSlots(unadoptedQueues);
    else if (failures.length === 0) this.#parts.runner.reserveSlots([]);
    if (failures.length > 0) throw failures[0];
  }
}
