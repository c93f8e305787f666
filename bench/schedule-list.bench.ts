import { openCatalog } from '../core/dist/catalog/open.js';
import { DAY, LIMITS, toIso, unwrap, type ScheduleSort } from '../core/dist/contract/index.js';
import { addRun } from '../core/dist/features/schedules/history/store.js';
import { Host } from '../core/dist/host/host.js';
import { test } from '../e2e/support/app.ts';
import { checkTarget, interleave } from './figures.ts';

const SCHEDULES = 1000;

function fillHistory(home: string): void {
  const catalog = openCatalog(home, { synchronous: 'normal' });
  const bytesBefore = catalog.bytes();
  catalog.transact(() => {
    for (let id = 1; id <= SCHEDULES; id += 1) {
      for (let night = 0; night < LIMITS.historyDays; night += 1) {
        const endedAt = Date.now() - (LIMITS.historyDays - night) * DAY;
        const figures = { durationMs: 60_000 + night * id, cpuMs: 20_000, peakBytes: 2e8 };
        const job = { jobId: night * SCHEDULES + id, runId: night * SCHEDULES + id };
        addRun(
          catalog,
          id,
          { ...job, ...figures, endedAt, result: 'ok', measured: 'run' },
          toIso(endedAt).slice(0, 10),
        );
      }
    }
  });
  console.log(`A full history takes ${Math.round((catalog.bytes() - bytesBefore) / SCHEDULES)} bytes.`);
  catalog.close();
}

test('a sorted page of 1,000 schedules with full histories', async ({ sandbox }) => {
  const started = await Host.startOrConnect({ home: sandbox.home, kind: 'headless', env: sandbox.env });
  if (!('host' in started)) throw new Error('Another host is up.');
  const { host } = started;
  const pageBy = (sort: ScheduleSort) => async (): Promise<number> => {
    const from = performance.now();
    unwrap(await host.api('schedules.list', { sort, limit: 50 }));
    return performance.now() - from;
  };
  try {
    for (let index = 0; index < SCHEDULES; index += 1)
      unwrap(
        await host.api('schedules.add', {
          name: `s${index}`,
          cron: '@yearly',
          job: { command: ['true'], cwd: '/' },
        }),
      );
    fillHistory(sandbox.home);
    console.log(`The first page by slowdown took ${Math.round(await pageBy('slowdown')())} ms.`);
    const costs = await interleave('ms a page', 9, {
      name: pageBy('name'),
      health: pageBy('health'),
      next: pageBy('next'),
      slowdown: pageBy('slowdown'),
    });
    checkTarget('slowdown ÷ name', costs.slowdown / costs.name, { atMost: 3 });
  } finally {
    await host.stop('leave');
  }
});
