import { userInfo } from 'node:os';

import { tryOr, type ScheduleDetail } from '../../contract/index.ts';
import { readPath } from '../../platform/user-files/programs.ts';
import { resumedByUser } from '../../queue/events.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { expandHome } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { ApiHandlers, MethodOf, OwnerRuntime } from '../feature.ts';
import { toPage } from '../paging.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { warnAboutJobs } from '../warnings/job-warnings.ts';
import { backfill } from './backfill.ts';
import { scheduleContext } from './context.ts';
import { addSchedule, editSchedule, pauseSchedule, removeSchedule, resumeSchedule } from './editing.ts';
import { startJob } from './firings.ts';
import { importCrontab, specOfEntry } from './import-crontab.ts';
import { planScheduledJob } from './plan-scheduled-job.ts';
import { previewSchedule } from './preview.ts';
import { findSchedules, presentSchedule, readSchedule } from './schedule-reader.ts';
import { requireSchedule } from './store.ts';
import { warnOfShownTimes } from './zone-rules.ts';

const userName = (): string => tryOr(() => userInfo().username, 'you');

async function withJobWarnings(runtime: OwnerRuntime, saved: ScheduleDetail): Promise<ScheduleDetail> {
  const found = saved.job ? await warnAboutAnyJob(runtime, saved.job, 'flag') : [];
  const shownTimes = warnOfShownTimes(saved.zone, runtime.clock.now()) ?? [];
  return { ...saved, warnings: saved.warnings.concat(found, shownTimes) };
}

export const scheduleHandlers: ApiHandlers<MethodOf<'schedules'>> = {
  'schedules.list': ({ context }, { search, cursor, limit }) =>
    toPage(
      findSchedules(context, search, limit + 1, cursor).map((row) => presentSchedule(context, row)),
      limit,
    ),

  'schedules.get': (runtime, { name }) => readSchedule(runtime.context, name),

  'schedules.add': (runtime, { name, cron, job, ...settings }) => {
    const context = scheduleContext(runtime);
    addSchedule(context, { name, expression: cron, settings, job: planScheduledJob(context, job) });
    return withJobWarnings(runtime, readSchedule(context, name));
  },

  'schedules.edit': async (runtime, { name, cron, job, ...settings }) => {
    const context = scheduleContext(runtime);
    const waitingJobs = editSchedule(context, name, {
      expression: cron,
      settings,
      job: job && planScheduledJob(context, job),
    });
    return { ...(await withJobWarnings(runtime, readSchedule(context, name))), waitingJobs };
  },

  'schedules.pause': (runtime, { name }) => {
    pauseSchedule(scheduleContext(runtime), name);
    return readSchedule(runtime.context, name);
  },

  'schedules.resume': (runtime, { name }) => {
    resumeSchedule(scheduleContext(runtime), name);
    runtime.catalog.emit(resumedByUser, undefined);
    return readSchedule(runtime.context, name);
  },

  'schedules.remove': (runtime, { name }) => {
    const schedule = readSchedule(runtime.context, name);
    return { ...schedule, waitingJobs: removeSchedule(scheduleContext(runtime), name) };
  },

  'schedules.run': (runtime, { name }) => {
    const { context } = runtime;
    const id = context.catalog.transact(() => startJob(context, requireSchedule(context, name), null));
    return readJob(context, id, explainWait(runtime));
  },

  'schedules.backfill': (runtime, { name, from, to, dryRun }) =>
    backfill(scheduleContext(runtime), name, { from: Date.parse(from), to: Date.parse(to), dryRun }),

  'schedules.preview': (runtime, { cron, queue, after, count, ...settings }) =>
    previewSchedule(scheduleContext(runtime), {
      expression: cron,
      settings,
      queue,
      count,
      after: after ? Date.parse(after) : undefined,
    }),

  'schedules.import': async (runtime, { system = false, dryRun = false, ...source }) => {
    const result = importCrontab(scheduleContext(runtime), {
      text: 'text' in source ? source.text : await readTextFile('The crontab', expandHome(source.file)),
      system,
      dryRun,
      importer: { user: userName(), isProgram: await readPath() },
    });
    const jobs = result.entries.map((entry) => ({ line: entry.line, spec: specOfEntry(entry) }));
    const warnings = [...result.warnings, ...(await warnAboutJobs(runtime, jobs, 'option'))];
    return { ...result, warnings: warnings.sort((a, b) => a.line - b.line) };
  },
};
