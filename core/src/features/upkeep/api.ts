import { changeSettings, readSettings } from '../../catalog/settings.ts';
import { applyConfig } from '../config/apply.ts';
import { exportConfig } from '../config/export.ts';
import type { folderMethods } from '../../contract/index.ts';
import { resolveFile } from '../../readers/paths.ts';
import { backUpAndRotate, backUpTo } from './backups.ts';
import { readMetrics } from './metrics.ts';
import { readRestored, resumeRestored } from './restored.ts';
import type { Handlers, MethodOf } from '../feature.ts';
import { planScheduledJob } from '../planning/plan-any-job.ts';

type Upkeep = Exclude<MethodOf<'backups' | 'settings' | 'config'> | 'metrics', keyof typeof folderMethods>;

export const upkeepHandlers: Handlers<Upkeep> = {
  'backups.create': ({ runtime: { context }, home }, { file }) =>
    file === undefined ? backUpAndRotate(context, home) : backUpTo(context, home, resolveFile(file)),
  'backups.restored': ({ runtime }) => readRestored(runtime.context),
  'backups.resume': ({ runtime }) => resumeRestored(runtime.context),
  'settings.get': ({ runtime }) => readSettings(runtime.catalog),
  'settings.set': ({ runtime }, changes) => changeSettings(runtime.catalog, changes),
  'config.apply': ({ runtime: { context } }, request) =>
    applyConfig(context, {
      ...request,
      file: resolveFile(request.file),
      toJob: (spec) => planScheduledJob(context, spec),
    }),
  'config.export': ({ runtime }) => exportConfig(runtime.context),
  metrics: ({ runtime, home, host }) =>
    readMetrics(runtime.context, { home, up: host !== null, timers: runtime.timers.list() }),
};
