import { userInfo } from 'node:os';

import { jobSpec, parseInput } from '../contract/index.ts';
import { explainWait } from '../engine/waiting.ts';
import { isOnPath } from '../os/programs.ts';
import { readTextFile } from '../os/text-file.ts';
import { readJob } from '../queue/job-reader.ts';
import { backfill } from '../schedules/backfill.ts';
import { importCrontab } from '../schedules/crontab/import.ts';
import {
  addSchedule,
  editSchedule,
  pauseSchedule,
  removeSchedule,
  resumeSchedule,
} from '../schedules/editing.ts';
import { startJob } from '../schedules/firings.ts';
import { previewSchedule } from '../schedules/preview.ts';
import { findSchedules, presentSchedule, readSchedule } from '../schedules/schedule-reader.ts';
import { requireSchedule } from '../schedules/store.ts';

import { expandHome } from '../tasks/paths.ts';
import { forgetResumed } from '../upkeep/restored.ts';
import { toPage, type Handlers, type MethodOf } from './context.ts';
import { planScheduledJob } from './job-plan.ts';

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return 'you';
  }
}

export const scheduleHandlers: Handlers<MethodOf<'schedules'>> = {
  'schedules.list': ({ system: { context } }, { search, cursor, limit }) =>
    toPage(
      findSchedules(context, search, limit + 1, cursor).map((row) => presentSchedule(context, row)),
      limit,
    ),

  'schedules.get': ({ system }, { name }) => readSchedule(system.context, name),

  'schedules.add': ({ system: { context } }, { name, cron, job, ...settings }) => {
    addSchedule(context, { name, cron, settings, job: planScheduledJob(context, job) });
    return readSchedule(context, name);
  },

  'schedules.edit': ({ system: { context } }, { name, cron, job, ...settings }) => {
    editSchedule(context, name, { cron, settings, job: job && planScheduledJob(context, job) });
    return readSchedule(context, name);
  },

  'schedules.pause': ({ system: { context } }, { name }) => {
    pauseSchedule(context, name);
    return readSchedule(context, name);
  },

  'schedules.resume': ({ system: { context } }, { name }) => {
    resumeSchedule(context, name);
    forgetResumed(context);
    return readSchedule(context, name);
  },

  'schedules.remove': ({ system: { context } }, { name }) => {
    const schedule = readSchedule(context, name);
    removeSchedule(context, name);
    return schedule;
  },

  'schedules.run': ({ system, demands }, { name }) => {
    const { context } = system;
    const id = context.catalog.transact(() => startJob(context, requireSchedule(context, name), null));
    return readJob(context, id, explainWait(system, demands));
  },

  'schedules.backfill': ({ system }, { name, from, to, dryRun }) =>
    backfill(system.context, name, { from: Date.parse(from), to: Date.parse(to), dryRun }),

  'schedules.preview': ({ system }, { cron, queue, after, count, ...settings }) =>
    previewSchedule(system.context, {
      cron,
      settings,
      queue,
      count,
      after: after ? Date.parse(after) : system.clock.now(),
    }),

  'schedules.import': async (api, { system = false, dryRun = false, ...source }) =>
    importCrontab(api.system.context, {
      text: 'text' in source ? source.text : await readTextFile('The crontab', expandHome(source.file)),
      system,
      dryRun,
      importer: { user: userName(), isProgram: (name) => isOnPath(name) },
      toJob: (spec) => planScheduledJob(api.system.context, parseInput(jobSpec, spec)),
    }),
};
