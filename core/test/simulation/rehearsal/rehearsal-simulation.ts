import { z } from 'zod';
import type { Catalog } from '../../../src/catalog/catalog.ts';
import { openCatalog } from '../../../src/catalog/open.ts';
import { startRecording } from '../../../src/features/week/recording.ts';
import { defineTask } from '../../../src/queue/task.ts';
import { EngineProcess } from '../common/engine-process.ts';
import { Random } from '../common/random.ts';
import { Scenario } from '../common/scenario.ts';

export const instant = defineTask({ kind: 'instant', payload: z.null() });

class RecordingProcess extends EngineProcess {
  exitedAt: number | null = null;

  override exit(): void {
    this.exitedAt ??= this.clock.now();
    super.exit();
  }

  protected override async serve(): Promise<void> {
    await super.serve();
    startRecording(this.runtime, () => Promise.resolve('running'));
  }
}

/** A host that records its machine's week, through sleeps, stops and crashes whose true times are noted. */
export class RehearsalSimulation extends Scenario {
  readonly absences: { from: number; to: number }[] = [];
  /** A connection of its own. */
  readonly catalog: Catalog;
  host: RecordingProcess;

  constructor(seed: number, home: string) {
    super(new Random(seed), home);
    this.catalog = openCatalog(home, { synchronous: 'normal' });
    this.host = this.#createHost();
  }

  launch(): void {
    if (!this.host.alive) this.host = this.#createHost();
    if (this.host.state === 'starting') this.host.start();
  }

  close(): void {
    this.host.exit();
    this.catalog.close();
  }

  protected committed(): void {}

  #createHost(): RecordingProcess {
    const host = (this.processes.host = new RecordingProcess(this, 'host', 'weighted'));
    host.engine.handle(instant, () => {});
    return host;
  }
}
