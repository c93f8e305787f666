import { openCatalog } from '../core/dist/catalog/open.js';
import { changeSettings } from '../core/dist/catalog/settings.js';
import { CATALOG_FEATURES } from '../core/dist/engine/catalog-features.js';
import { compose } from '../core/dist/engine/compose.js';
import { thisMachine } from '../core/dist/platform/machine.js';
import { processProbe } from '../core/dist/platform/process-probe.js';
import { systemClock } from '../core/dist/platform/system-clock.js';
import { insertJob } from '../core/dist/queue/store/enqueue.js';
import { toJobRow } from '../core/dist/queue/job-row.js';
import { setQueue } from '../core/dist/queue/store/queues.js';
import { commandTask } from '../core/dist/tasks/command/command-task.js';

/**
 * Runs that many command jobs through the real queue, with a handler that starts no process. One in a hundred fails.
 * Half belong to a batch, and a tenth to a schedule.
 */
export async function fillCatalog(home: string, jobs: number): Promise<void> {
  const catalog = openCatalog(home, { synchronous: 'normal' });
  const runtime = compose(CATALOG_FEATURES, {
    catalog,
    owner: null,
    clock: systemClock,
    processes: processProbe,
    machine: thisMachine,
  });
  const { context } = runtime;
  changeSettings(catalog, { keepJobs: 10_000_000, keepBackups: 0 });
  for (const queue of ['default', 'photos']) setQueue(context, queue, { concurrency: 500 });
  runtime.handlers.add(commandTask, ({ jobId }) =>
    jobId % 100 === 0 ? { type: 'abandon', reason: 'Exit code 1' } : undefined,
  );

  for (let first = 0; first < jobs; first += 10_000) {
    catalog.transact(() => {
      for (let index = first; index < first + 10_000; index += 1) {
        const payload = { command: `convert IMG_${index}.jpg -resize 50% small/IMG_${index}.jpg`, cwd: home };
        const inBatch = index % 2 === 0;
        const row = toJobRow(commandTask, payload, { queue: inBatch ? 'photos' : 'default' }, context.now());
        insertJob(context, {
          ...row,
          batch: inBatch ? 'resize' : null,
          schedule: index % 10 === 1 ? 'nightly' : null,
        });
      }
    });
    await runtime.startDrain({}).report;
  }
  catalog.sql('DELETE FROM pending_notices').run();
  await runtime.close('wait');
}
