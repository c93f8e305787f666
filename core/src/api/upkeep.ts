import { changeSettings, readSettings } from '../catalog/settings.ts';
import { applyConfig } from '../config/apply.ts';
import { exportConfig } from '../config/export.ts';
import type { folderMethods } from '../contract/index.ts';
import { resolveFile } from '../tasks/paths.ts';
import { backUpAndRotate, backUpTo } from '../upkeep/backups.ts';
import { readMetrics } from '../upkeep/metrics.ts';
import { readRestored, resumeRestored } from '../upkeep/restored.ts';
import type { Handlers, MethodOf } from './context.ts';
import { planScheduledJob } from './job-plan.ts';

type Upkeep = Exclude<MethodOf<'backups' | 'settings' | 'config'> | 'metrics', keyof typeof folderMethods>;

export const upkeepHandlers: Handlers<Upkeep> = {
  'backups.create': ({ system: { context }, home }, { file }) =>
    file === undefined ? backUpAndRotate(context, home) : backUpTo(context, home, resolveFile(file)),
  'backups.restored': ({ system }) => readRestored(system.context),
  'backups.resume': ({ system }) => resumeRestored(system.context),
  'settings.get': ({ system }) => readSettings(system.catalog),
  'settings.set': ({ system }, changes) => changeSettings(system.catalog, changes),
  'config.apply': ({ system: { context } }, request) =>
    applyConfig(context, {
      ...request,
      file: resolveFile(request.file),
      toJob: (spec) => planScheduledJob(context, spec),
    }),
  'config.export': ({ system }) => exportConfig(system.context),
  metrics: ({ system, home, host }) =>
    readMetrics(system.context, { home, up: host !== null, timers: system.timers.list() }),
};
