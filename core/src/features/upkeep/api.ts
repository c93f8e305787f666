import { changeSettings, readSettings } from '../../catalog/settings.ts';
import { resolveFile } from '../../readers/paths.ts';
import type { ApiHandlers, MethodOf } from '../feature.ts';
import { scheduleContext } from '../schedules/context.ts';
import { readAppReport, storeAppReport } from './app-report.ts';
import { backUpAndRotate, backUpTo } from './backups.ts';
import { folderHandlers, folderWithCatalog } from './folder-api.ts';
import { readMetrics } from './metrics.ts';
import { readRestored, resumeRestored } from '../restores/restored.ts';

export const upkeepHandlers: ApiHandlers<MethodOf<'app' | 'backups' | 'settings'> | 'doctor' | 'metrics'> = {
  'backups.list': (runtime, input) => folderHandlers['backups.list'](folderWithCatalog(runtime), input),
  'backups.restore': (runtime, input) => folderHandlers['backups.restore'](folderWithCatalog(runtime), input),
  doctor: (runtime, input) => folderHandlers.doctor(folderWithCatalog(runtime), input),

  'backups.create': ({ context, owner: { home } }, { file }) =>
    file === undefined
      ? backUpAndRotate(context, home, 'manual')
      : backUpTo(context, home, resolveFile(file)),
  'backups.restored': (runtime) => readRestored(runtime.context),
  'backups.resume': (runtime) => resumeRestored(scheduleContext(runtime)),
  'settings.get': (runtime) => readSettings(runtime.catalog),
  'settings.set': (runtime, changes) => changeSettings(runtime.catalog, changes),
  'app.report': (runtime, news) => storeAppReport(runtime.catalog, news),
  'app.lastReport': (runtime) => readAppReport(runtime.catalog),
  metrics: ({ context, timers, owner: { home, host } }) =>
    readMetrics(context, { home, up: host !== null, timers: timers.list() }),
};
