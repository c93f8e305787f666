import { userInfo } from 'node:os';

import { jobSpec, parseInput } from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { isOnPath } from '../../platform/programs.ts';
import { readTextFile } from '../../readers/text-file.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { backfill } from './backfill.ts';
import { importCrontab } from './import-crontab.ts';
import { addSchedule, editSchedule, pauseSchedule, removeSchedule, resumeSchedule } from './editing.ts';
import { startJob } from './firings.ts';
import { previewSchedule } from './preview.ts';
import { findSchedules, presentSchedule, readSchedule } from './schedule-reader.ts';
import { requireSchedule } from './store.ts';

import { expandHome } from '../../readers/paths.ts';
import { forgetResumed } from '../upkeep/restored.ts';
import { toPage, type Handlers, type MethodOf } from '../feature.ts';
import { planScheduledJob } from '../planning/plan-any-job.ts';

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return 'you';
  }
}

export const scheduleHandlers: Handlers<MethodOf<'schedules'>> = {
  'schedules.list': ({ runtime: { context } }, { search, cursor, limit }) =>
    toPage(
      findSchedules(context, search, limit + 1, cursor).map((row) => presentSchedule(context, row)),
      limit,
    ),

  'schedules.get': ({ runtime }, { name }) => readSchedule(runtime.context, name),

  'schedules.add': ({ runtime: { context } }, { name, cron, job, ...settings }) => {
    addSchedule(context, { name, expression: cron, settings, job: planScheduledJob(context, job) });
    return readSchedule(context, name);
  },

  'schedules.edit': ({ runtime: { context } }, { name, cron, job, ...settings }) => {
    editSchedule(context, name, { expression: cron, settings, job: job && planScheduledJob(context, job) });
    return readSchedule(context, name);
  },

  'schedules.pause': ({ runtime: { context } }, { name }) => {
    pauseSchedule(context, name);
    return readSchedule(context, name);
  },

  'schedules.resume': ({ runtime: { context } }, { name }) => {
    resumeSchedule(context, name);
    forgetResumed(context);
    return readSchedule(context, name);
  },

  'schedules.remove': ({ runtime: { context } }, { name }) => {
    const schedule = readSchedule(context, name);
    removeSchedule(context, name);
    return schedule;
  },

  'schedules.run': ({ runtime, demands }, { name }) => {
    const { context } = runtime;
    const id = context.catalog.transact(() => startJob(context, requireSchedule(context, name), null));
    return readJob(context, id, explainWait(runtime, demands));
  },

  'schedules.backfill': ({ runtime }, { name, from, to, dryRun }) =>
    backfill(runtime.context, name, { from: Date.parse(from), to: Date.parse(to), dryRun }),

  'schedules.preview': ({ runtime }, { cron, queue, after, count, ...settings }) =>
    previewSchedule(runtime.context, {
      expression: cron,
      settings,
      queue,
      count,
      after: after ? Date.parse(after) : runtime.clock.now(),
    }),

  'schedules.import': async (api, { system = false, dryRun = false, ...source }) =>
    importCrontab(api.runtime.context, {
      text: 'text' in source ? source.text : await readTextFile('The crontab', expandHome(source.file)),
      system,
      dryRun,
      importer: { user: userName(), isProgram: (name) => isOnPath(name) },
      toJob: (spec) => planScheduledJob(api.runtime.context, parseInput(jobSpec, spec)),
    }),
};
