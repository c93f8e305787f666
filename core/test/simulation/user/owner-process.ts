import { describeError, type EngineInfo, type Restoration, toIso } from '../../../src/contract/index.ts';
import { createApi, type Api } from '../../../src/engine/api.ts';
import { OWNER_FEATURES } from '../../../src/engine/owner-features.ts';
import type { Feature, FolderOwner, OwnerRuntime } from '../../../src/features/feature.ts';
import { EngineLog } from '../../../src/features/log/engine-log.ts';
import { timerRan } from '../../../src/queue/events.ts';
import { EngineProcess } from '../common/engine-process.ts';
import type { UserSimulation } from './user-simulation.ts';

export const ENVIRONMENT = { PATH: '/usr/bin:/bin' };

/** A host or a single CLI call, with every feature and the real API. It has no lock, socket or log of events. */
export class OwnerProcess extends EngineProcess {
  readonly api: Api;
  readonly #simulation: UserSimulation;

  constructor(simulation: UserSimulation, role: 'host' | 'cli') {
    const { home, surroundings, now } = simulation;
    const info: EngineInfo = { pid: 1, host: 'headless', startedAt: toIso(now), mode: 'serving' };
    const owner: FolderOwner = {
      home,
      env: ENVIRONMENT,
      sensors: surroundings.sensors,
      host: role === 'host' ? { info, stop: (mode) => this.stop(mode) } : null,
      replaceCatalog: (swap) => this.#replaceCatalog(swap),
    };
    super(simulation, role, 'weighted', OWNER_FEATURES as readonly Feature<unknown>[], owner);
    this.#simulation = simulation;
    this.api = createApi(this.runtime as OwnerRuntime, new EngineLog(home, this.clock, ENVIRONMENT));
    this.runtime.catalog.on(timerRan, ({ label, result }) => {
      if ('thrown' in result && result.thrown)
        this.failIfUnexpected(
          new Error(`${label}: ${describeError(result.thrown)}`, { cause: result.thrown }),
        );
    });
  }

  override exit(): void {
    if (this.alive) this.#simulation.disk.closeWatchers();
    super.exit();
  }

  /** Follows the order of `Host`'s start. */
  protected override async serve(): Promise<void> {
    const { runtime } = this;
    runtime.owners.register();
    runtime.owners.closeEarlierHosts();
    for (const feature of runtime.features) feature.beforeRecovery?.(runtime);
    const recovery = await runtime.recoverer.recover('start');
    await Promise.all(runtime.features.map(async (feature) => feature.catchUp?.(runtime, recovery)));
    if (this.alive) for (const feature of runtime.features) feature.start?.(runtime);
  }

  async #replaceCatalog(swap: () => Promise<Restoration>): Promise<Restoration> {
    this.state = 'stopping';
    await this.runtime.close('interrupt').catch((error: unknown) => this.failIfUnexpected(error));
    if (!this.alive) throw new Error('The process crashed before it replaced the catalog.');
    return this.#simulation.replaceCatalog(swap);
  }
}
